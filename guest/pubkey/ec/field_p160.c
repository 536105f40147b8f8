/* secp160r1's field, for speed. As 2^160 = 2^31 + 1 there, reducing takes no multiplication, and
 * elements are plain numbers. */
#include "arithmetic/columns.h"
#include "field.h"

/* Both return something other than zero on overflow. */
Digit p160_add(Element sum, const Element a, const Element b);
Digit p160_subtract(Element difference, const Element a, const Element b);

void field_start(UNUSED Field *field, UNUSED bool karatsuba) {}
void field_enter(UNUSED Field *field, UNUSED Element x) {}
void field_leave(UNUSED Field *field, UNUSED Element x) {}

/* Reduces x + 2^160 overflow, which is below 2p. To subtract p, it adds 2^31 + 1. */
INLINE void settle(Element x, bool overflow)
{
    if (!overflow && (x[FIELD_DIGITS - 1] != DIGIT_MAX || digits_compare(x, field_modulus, FIELD_DIGITS) < 0))
        return;

    DoubleDigit second = (DoubleDigit)x[1] + 0x8000 + (++x[0] == 0);
    x[1] = second;
    if (second > DIGIT_MAX && ++x[2] == 0)
        digits_carry(x + 3, FIELD_DIGITS - 3, 1);
}

void field_add(Element sum, const Element a, const Element b)
{
    settle(sum, p160_add(sum, a, b));
}

void field_subtract(Element difference, const Element a, const Element b)
{
    if (p160_subtract(difference, a, b))
        p160_add(difference, difference, field_modulus);
}

/* Writes n digits of low + (2^31 + 1) high, and returns the rest. */
INLINE DoubleDigit fold(Digit *result, const Digit *low, const Digit *high, int n)
{
    DoubleDigit carry = 0;

#pragma GCC unroll 10
    for (; n > 0; n--) {
        DoubleDigit digit = *high++;
        carry += digit + *low++;
        *result++ = carry;
        carry = (carry >> DIGIT_BITS) + (rotl32(digit, DIGIT_BITS) >> 1);
    }
    return carry;
}

static void reduce(Element result, const Digit *product)
{
    DoubleDigit rest = fold(result, product, product + FIELD_DIGITS, FIELD_DIGITS);
    const Digit rest_digits[4] = {rest, rest >> DIGIT_BITS, 0, 0};

    rest = fold(result, result, rest_digits, 4);
    settle(result, rest != 0 && digits_carry(result + 4, FIELD_DIGITS - 4, rest));
}

void field_multiply(Field *field, Element product, const Element a, const Element b)
{
    columns_multiply(field->scratch, a, b, FIELD_DIGITS);
    reduce(product, field->scratch);
}

void field_square(Field *field, Element square, const Element a)
{
    columns_square(field->scratch, a, FIELD_DIGITS);
    reduce(square, field->scratch);
}

void field_invert(Field *field, Element inverse, const Element a)
{
    digits_invert(inverse, a, field_modulus, FIELD_DIGITS, field->scratch);
}
