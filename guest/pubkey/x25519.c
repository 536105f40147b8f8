/* X25519 (RFC 7748). The key is the scalar, and `extra` is the peer's u.
 *
 * No branch or address depends on a secret. The time still does: a 68000 takes two clocks more for
 * each bit that is set in a factor. */
#include <guest.h>
#include <string.h>

enum { DIGITS = 16, BYTES = 32, TOP_MASK = 0x7FFF };

/* Modulo p = 2^255 - 19: any number below 2p, least significant digit first. */
typedef uint16_t Element[DIGITS];

struct Context {
    uint8_t result[BYTES];
};

GUEST_NEEDS(sizeof(Context), 768);

#define UNROLLED _Pragma("GCC unroll 32")
#define NOT_INLINED static __attribute__((noinline))

/* Sets `result` to the sum of column(i) 2^(16 i). What the top column has above bit 255 joins the
 * lowest, times 19, so that one pass of carries is enough. */
#define CARRY_THROUGH(result, column)                   \
    do {                                                \
        uint32_t top = column(DIGITS - 1);              \
        uint32_t carry = multiply16(top >> 15, 19);     \
        UNROLLED for (int i = 0; i < DIGITS - 1; i++) { \
            carry += column(i);                         \
            result[i] = carry;                          \
            carry >>= 16;                               \
        }                                               \
        result[DIGITS - 1] = (top & TOP_MASK) + carry;  \
    } while (0)

NOT_INLINED void add(Element sum, const Element a, const Element b)
{
#define SUM(i) ((uint32_t)a[i] + b[i])
    CARRY_THROUGH(sum, SUM);
}

/* Adds 4p, spread over the columns so that none is negative. */
NOT_INLINED void subtract(Element difference, const Element a, const Element b)
{
#define DIFFERENCE(i) (((i) == 0 ? 0x1FFFEUL - 74 : 0x1FFFEUL) + a[i] - b[i])
    CARRY_THROUGH(difference, DIFFERENCE);
}

/* 2^256 = 38 */
NOT_INLINED void reduce(Element result, const uint16_t wide[2 * DIGITS])
{
#define FOLDED(i) (multiply16(wide[(i) + DIGITS], 38) + wide[i])
    CARRY_THROUGH(result, FOLDED);
}

/* A sum of products, which may pass 32 bits. C has no carry flag, so it sums each product twice,
 * once with its halves exchanged: the sums of the low and of the high halves follow from the two. */
typedef struct {
    uint32_t straight, exchanged;
} Column;

/* Makes GCC finish a value here. Left alone, it puts off additions and keeps every digit that it
 * has loaded, until it spills them all. */
#define SETTLE(value) __asm__ volatile("" : "+d"(value) : : "memory")

/* Adds `count` products, from `up` upwards and from below `down` downwards. */
INLINE void add_products(Column *column, const uint16_t *up, const uint16_t *down, int count)
{
    UNROLLED for (int i = 1; i <= count; i++) {
        uint32_t product = multiply16(up[i - 1], down[-i]);
        column->straight += product;
        SETTLE(column->straight);
        SETTLE(product);
        product = rotl32(product, 16);
        SETTLE(product);
        column->exchanged += product;
        SETTLE(column->exchanged);
    }
}

/* The lowest digit of a factor that has a part in column k. */
INLINE int lowest_in(int k)
{
    return k < DIGITS ? 0 : k - DIGITS + 1;
}

/* Writes the column's digit, and returns the carry into the next. */
INLINE uint32_t end_column(uint16_t *digit, Column column, uint32_t carry)
{
    carry += column.straight - (column.exchanged << 16);
    *digit = carry;
    carry = (carry >> 16) + (column.exchanged - (column.straight << 16));
    SETTLE(carry);
    return carry;
}

NOT_INLINED void multiply(Element product, const Element a, const Element b)
{
    uint16_t wide[2 * DIGITS];
    uint32_t carry = 0;

    UNROLLED for (int k = 0; k < 2 * DIGITS - 1; k++) {
        Column column = {0, 0};
        int low = lowest_in(k), end = k - low + 1;
        add_products(&column, a + low, b + end, end - low);
        carry = end_column(&wide[k], column, carry);
    }
    wide[2 * DIGITS - 1] = carry;
    reduce(product, wide);
}

NOT_INLINED void square(Element product, const Element a)
{
    uint16_t wide[2 * DIGITS];
    uint32_t carry = 0;

    UNROLLED for (int k = 0; k < 2 * DIGITS - 1; k++) {
        Column column = {0, 0};
        int low = lowest_in(k), end = k - low + 1;
        add_products(&column, a + low, a + end, (end - low) / 2);
        column.straight *= 2;
        column.exchanged *= 2;
        add_products(&column, a + k / 2, a + k / 2 + 1, k % 2 == 0);
        carry = end_column(&wide[k], column, carry);
    }
    wide[2 * DIGITS - 1] = carry;
    reduce(product, wide);
}

/* The curve's (A - 2) / 4 is 121665, or 2^16 + 0xDB41. */
static void multiply_by_a24(Element product, const Element a)
{
    uint16_t wide[2 * DIGITS] = {0};
    uint32_t carry = 0;

    for (int i = 0; i < DIGITS; i++) {
        carry += multiply16(a[i], 0xDB41);
        wide[i] = carry;
        carry = (carry >> 16) + a[i];
    }
    wide[DIGITS] = carry;
    wide[DIGITS + 1] = carry >> 16;
    reduce(product, wide);
}

/* `mask` is all ones or all zeros. */
NOT_INLINED void exchange_if(uint16_t mask, Element a, Element b)
{
    UNROLLED for (int i = 0; i < DIGITS; i++) {
        uint16_t difference = (a[i] ^ b[i]) & mask;
        a[i] ^= difference;
        b[i] ^= difference;
    }
}

/* a^(2^count) factor */
static void shift_exponent(Element result, const Element a, int count, const Element factor)
{
    Element power;

    square(power, a);
    while (--count > 0)
        square(power, power);
    multiply(result, power, factor);
}

/* z^(p - 2). The exponent is 250 ones and then 01011; ones_n is z to the power of n ones. */
static void invert(Element z)
{
    Element eleventh, ones_10, ones_50, power;

    shift_exponent(power, z, 3, z);
    shift_exponent(eleventh, z, 1, power);
    shift_exponent(power, eleventh, 1, power); /* 5 ones */
    shift_exponent(ones_10, power, 5, power);
    shift_exponent(power, ones_10, 10, ones_10);
    shift_exponent(power, power, 20, power);
    shift_exponent(ones_50, power, 10, ones_10);
    shift_exponent(power, ones_50, 50, ones_50);
    shift_exponent(power, power, 100, power);
    shift_exponent(power, power, 50, ones_50);
    shift_exponent(z, power, 5, eleventh);
}

static void decode(Element x, const uint8_t *bytes)
{
    for (int i = 0; i < DIGITS; i++)
        x[i] = bytes[2 * i] | (uint16_t)bytes[2 * i + 1] << 8;
    x[DIGITS - 1] &= TOP_MASK;
}

/* x is p or more exactly if x + 19 reaches bit 255. */
static void encode(uint8_t *bytes, Element x)
{
    Element less_p;
    uint32_t carry = 19;

    for (int i = 0; i < DIGITS; i++) {
        carry += x[i];
        less_p[i] = carry;
        carry >>= 16;
    }
    uint16_t reaches_p = -(less_p[DIGITS - 1] >> 15);
    less_p[DIGITS - 1] &= TOP_MASK;
    exchange_if(reaches_p, x, less_p);
    for (int i = 0; i < DIGITS; i++) {
        *bytes++ = x[i];
        *bytes++ = x[i] >> 8;
    }
}

typedef struct {
    Element x, z;
} Point;

/* Montgomery's ladder step: doubles `low`, and adds it to `high`. Their difference is at `u`. */
static void ladder_step(Point *low, Point *high, const Element u)
{
    Element a, b, c, d;

    add(a, low->x, low->z);
    subtract(b, low->x, low->z);
    add(c, high->x, high->z);
    subtract(d, high->x, high->z);
    multiply(d, d, a);
    multiply(c, c, b);
    add(high->x, d, c);
    square(high->x, high->x);
    subtract(high->z, d, c);
    square(high->z, high->z);
    multiply(high->z, high->z, u);

    square(a, a);
    square(b, b);
    multiply(low->x, a, b);
    subtract(b, a, b);
    multiply_by_a24(c, b);
    add(c, c, a);
    multiply(low->z, b, c);
}

Status guest_operate(Context *context, const Parameters *parameters)
{
    Point low = {.x = {1}}, high = {.z = {1}};
    Element scalar, u;
    uint16_t exchanged = 0;

    decode(scalar, parameters->key.data);
    scalar[0] &= ~7U;
    scalar[DIGITS - 1] |= 0x4000;
    decode(u, parameters->extra.data);
    memcpy(high.x, u, sizeof u);

    /* The lowest bit is clear, so the points end in their own places. */
    for (unsigned bit = 255; bit-- > 0;) {
        uint16_t wanted = -(scalar[bit / 16] >> bit % 16 & 1);
        exchange_if(exchanged ^ wanted, low.x, high.x);
        exchange_if(exchanged ^ wanted, low.z, high.z);
        exchanged = wanted;
        ladder_step(&low, &high, u);
    }
    invert(low.z);
    multiply(low.x, low.x, low.z);
    encode(context->result, low.x);
    return STATUS_OK;
}

Status guest_finish(Context *context, uint8_t *result)
{
    memcpy(result, context->result, BYTES);
    return STATUS_OK;
}
