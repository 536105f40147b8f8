/* A program that compares X25519's field arithmetic with the schoolbook's, on operands made of long
 * runs of zeros and ones. Random ones would hardly ever carry far, and X25519's own inputs cannot
 * steer its operands. It returns the line of the first check that fails, or 0. */
#include "pubkey/x25519/field.h"
#include <string.h>

#define EXPECT(condition) \
    if (!(condition))     \
    return __LINE__

enum { DIGITS = 2 * NUMBER_LONGS, RANDOM_CASES = 1500, CASES_FOR_A_DIVISION = 25 };

#ifdef CONSTANT_TIME
extern const uint32_t triangular_table_1[], triangular_table_2[];
static const Field field = {{triangular_table_1, triangular_table_2}};
#else
static const Field field;
#endif

static uint16_t digit(const Number *x, int i)
{
    return x->longs[i / 2] >> 16 * (i % 2);
}

/* Carries through columns that are 16 bits apart, and returns what passes bit 255. */
static uint32_t carry_through(uint32_t columns[DIGITS], uint32_t carry)
{
    for (int i = 0; i < DIGITS; i++) {
        carry += columns[i];
        columns[i] = carry & 0xFFFF;
        carry >>= 16;
    }
    carry = 2 * carry + (columns[DIGITS - 1] >> 15);
    columns[DIGITS - 1] &= 0x7FFF;
    return carry;
}

static Number least_residue(uint32_t columns[DIGITS])
{
    uint32_t less_p[DIGITS], above = 0;
    Number x;

    do
        above = carry_through(columns, 19 * above);
    while (above > 0);
    memcpy(less_p, columns, sizeof less_p);
    if (carry_through(less_p, 19))
        columns = less_p;
    for (int i = 0; i < NUMBER_LONGS; i++)
        x.longs[i] = columns[2 * i + 1] << 16 | columns[2 * i];
    return x;
}

/* x y + z */
static Number multiply_add(Number x, Number y, Number z)
{
    uint32_t columns[2 * DIGITS] = {0};

    for (int i = 0; i < DIGITS; i++) {
        uint16_t factor = digit(&y, i);
        for (int j = 0; factor != 0 && j < DIGITS; j++) {
            uint32_t product = multiply16(digit(&x, j), factor);
            columns[i + j] += product & 0xFFFF;
            columns[i + j + 1] += product >> 16;
        }
    }
    for (int i = 0; i < DIGITS; i++)
        columns[i] += 38 * columns[DIGITS + i] + digit(&z, i);
    return least_residue(columns);
}

static const Number zero, one = {{1}}, a24 = {{121666}};

static int same(Number x, Number y)
{
    return memcmp(&x, &y, sizeof x) == 0;
}

static Number reduced(Number x)
{
    return multiply_add(x, one, zero);
}

static Number value(const Element *element)
{
    Number x;

    field_pack(&x, element);
    return reduced(x);
}

static Element carried(const Product *product)
{
    Element element;

    field_carry(&element, product);
    return element;
}

/* The products have the values x and y. */
static int check_sums(const Product products[2], Number x, Number y)
{
    Element result, second = carried(&products[1]);

    EXPECT(same(value(&second), reduced(y)));
    field_add(&result, &products[0], &products[1]);
    EXPECT(same(value(&result), multiply_add(y, one, x)));
    field_subtract(&result, &products[0], &products[1]);
    EXPECT(same(multiply_add(y, one, value(&result)), reduced(x)));
    field_add_a24(&result, &products[0], &second);
    EXPECT(same(value(&result), multiply_add(y, a24, x)));
    return 0;
}

static int check(Number x, Number y)
{
    Product products[2];

    field_unpack(&products[0], &x);
    field_unpack(&products[1], &y);
    int line = check_sums(products, x, y);
    if (line)
        return line;

    Element factors[2] = {carried(&products[0]), carried(&products[1])};
    field_square(&field, &products[0], &factors[0]);
    field_multiply(&field, &products[1], &factors[0], &factors[1]);
    return check_sums(products, multiply_add(x, x, zero), multiply_add(x, y, zero));
}

static int check_division(Number x, Number y)
{
    Number quotient;

    divide_numbers(&quotient, &x, &y);
    EXPECT(same(quotient, reduced(quotient)));
    EXPECT(same(reduced(y), zero) ? same(quotient, zero) : same(multiply_add(quotient, y, zero), reduced(x)));
    return 0;
}

/* Marsaglia's xorshift. */
static uint32_t random_long(void)
{
    static uint32_t state = 1;

    state ^= state << 13;
    state ^= state >> 17;
    return state ^= state << 5;
}

static Number awkward_number(void)
{
    static const uint32_t longs[] = {0, 0, 0, -1, -1, -1, -1, 1, -2, -19, -38, 0xFFFF, 0xFFFF0000, 0x7FFFFFFF};
    uint32_t repeated = 0;
    Number x;

    for (int i = 0; i < NUMBER_LONGS; i++) {
        uint32_t choice = random_long() % 32;
        if (choice < 16)
            repeated = choice < sizeof longs / sizeof *longs ? longs[choice] : random_long();
        x.longs[i] = repeated;
    }
    return x;
}

/* Near 0, p, 2^255, 2 p and 2^256. 2^255 takes the division through the most steps. */
#define NEAR(lowest, middle, highest) {{lowest, middle, middle, middle, middle, middle, middle, highest}}
static const Number edges[] = {
    NEAR(0, 0, 0), NEAR(1, 0, 0),
    NEAR(-20, -1, 0x7FFFFFFF), NEAR(-19, -1, 0x7FFFFFFF),
    NEAR(-1, -1, 0x7FFFFFFF), NEAR(0, 0, 0x80000000),
    NEAR(-38, -1, -1), NEAR(-1, -1, -1),
};

int32_t main(void)
{
    enum { EDGES = sizeof edges / sizeof *edges };
    int line = 0;

    for (int i = 0; !line && i < EDGES * EDGES + RANDOM_CASES; i++) {
        int is_edge = i < EDGES * EDGES;
        Number x = is_edge ? edges[i / EDGES] : awkward_number();
        Number y = is_edge ? edges[i % EDGES] : awkward_number();

        line = check(x, y);
        if (!line && (is_edge || i % CASES_FOR_A_DIVISION == 0))
            line = check_division(x, y);
    }
    return line;
}
