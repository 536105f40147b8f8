/* GF(2^163) in the polynomial basis of x^163 + x^7 + x^6 + x^3 + 1. CryptoPalm does not describe
 * its own; this is the textbook's: Lopez and Dahab's comb, and Euclid's algorithm for inverses. */
#include "field.h"

enum { DEGREE = 163, TOP_BITS = DEGREE % DIGIT_BITS, PRODUCT_DIGITS = 2 * FIELD_DIGITS };

/* Elements have one form, and there is one way to multiply. */
void field_start(UNUSED Field *field, UNUSED bool karatsuba) {}
void field_enter(UNUSED Field *field, UNUSED Element x) {}
void field_leave(UNUSED Field *field, UNUSED Element x) {}

void field_add(Element sum, const Element a, const Element b)
{
    for (const Digit *end = a + FIELD_DIGITS; a != end;)
        *sum++ = *a++ ^ *b++;
}

void field_subtract(Element difference, const Element a, const Element b)
{
    field_add(difference, a, b);
}

/* Multiplies by x^bits, for 1 to 15 bits. */
static void shift_left(Digit *result, const Digit *a, int n, int bits)
{
    for (Digit below = 0; n > 0; n--) {
        Digit digit = *a++;
        *result++ = digit << bits | below >> (DIGIT_BITS - bits);
        below = digit;
    }
}

/* x^163 = x^7 + x^6 + x^3 + 1. */
INLINE DoubleDigit folded(Digit digit)
{
    DoubleDigit wide = digit;
    return wide << 7 ^ wide << 6 ^ wide << 3 ^ wide;
}

static void reduce(Element result, Digit *product)
{
    /* Digit i stands for x^163 times x^(16 (i - 11) + 13). */
    for (int i = PRODUCT_DIGITS - 1; i >= FIELD_DIGITS; i--) {
        DoubleDigit fold = folded(product[i]);
        Digit *low = product + i - FIELD_DIGITS;
        low[0] ^= (Digit)fold << (DIGIT_BITS - TOP_BITS);
        low[1] ^= fold >> TOP_BITS;
        low[2] ^= fold >> (DIGIT_BITS + TOP_BITS);
    }

    DoubleDigit fold = folded(product[FIELD_DIGITS - 1] >> TOP_BITS);
    product[FIELD_DIGITS - 1] &= (1 << TOP_BITS) - 1;
    product[0] ^= fold;
    product[1] ^= fold >> DIGIT_BITS;
    field_copy(result, product);
}

void field_multiply(Field *field, Element product, const Element a, const Element b)
{
    Element *multiple = (Element *)field->scratch; /* b times each polynomial of degree 3 or less */
    Digit sum[PRODUCT_DIGITS];

    digits_clear(multiple[0], FIELD_DIGITS);
    field_copy(multiple[1], b);
    for (int i = 2; i < 16; i += 2) {
        shift_left(multiple[i], multiple[i / 2], FIELD_DIGITS, 1);
        field_add(multiple[i + 1], multiple[i], b);
    }

    digits_clear(sum, PRODUCT_DIGITS);
    for (int bit = DIGIT_BITS - 4; bit >= 0; bit -= 4) {
        for (int i = 0; i < FIELD_DIGITS; i++)
            field_add(sum + i, sum + i, multiple[a[i] >> bit & 15]);
        if (bit > 0)
            shift_left(sum, sum, PRODUCT_DIGITS, 4);
    }
    reduce(product, sum);
}

/* Squaring puts a zero between each bit and the next. */
INLINE Digit spread(Digit byte)
{
    byte = (byte | byte << 4) & 0x0F0F;
    byte = (byte | byte << 2) & 0x3333;
    return (byte | byte << 1) & 0x5555;
}

void field_square(Field *field, Element square, const Element a)
{
    Digit *wide = field->scratch;

    for (int i = 0; i < FIELD_DIGITS; i++) {
        *wide++ = spread(a[i] & 0xFF);
        *wide++ = spread(a[i] >> 8);
    }
    reduce(square, field->scratch);
}

/* Adds a x^shift, which fits an element. */
static void add_shifted(Element sum, const Element a, int shift)
{
    DoubleDigit pending = 0;

    for (int i = shift / DIGIT_BITS; i < FIELD_DIGITS; i++, pending >>= DIGIT_BITS) {
        pending |= (DoubleDigit)*a++ << shift % DIGIT_BITS;
        sum[i] ^= pending;
    }
}

/* Keeps rest[i] = factor[i] a, and cancels the higher leading term until one rest is 1. */
void field_invert(UNUSED Field *field, Element inverse, const Element a)
{
    Element rest[2], factor[2];
    int bits[2] = {digits_bits(a, FIELD_DIGITS), DEGREE + 1}, high = 0;

    field_copy(rest[0], a);
    field_copy(rest[1], field_modulus);
    digits_set(factor[0], FIELD_DIGITS, 1);
    digits_clear(factor[1], FIELD_DIGITS);
    while (bits[high] > 1) {
        if (bits[high] < bits[!high])
            high = !high;
        add_shifted(rest[high], rest[!high], bits[high] - bits[!high]);
        add_shifted(factor[high], factor[!high], bits[high] - bits[!high]);
        bits[high] = digits_bits(rest[high], FIELD_DIGITS);
    }
    field_copy(inverse, factor[high]);
}
