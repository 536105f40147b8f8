/* Long division of integers (Knuth's Algorithm D). Unlike divide.c, and as in BNLib, it shifts both
 * operands whole, and multiplies and subtracts in separate passes. */
#include "integer.h"

/* Shifts by 0 to 15 bits. The digit above those of `a` is written even if it is zero. */
static bool shift_left(Integer *result, const Integer *a, int bits)
{
    if (!integer_reserve(result, a->length + 1))
        return false;

    Digit *to = result->digits, carry = 0;
    const Digit *from = a->digits;
    for (int n = a->length; n > 0; n--) {
        DoubleDigit wide = (DoubleDigit)*from++ << bits;
        *to++ = (Digit)wide | carry;
        carry = wide >> DIGIT_BITS;
    }
    *to = carry;
    result->length = a->length + (carry != 0);
    return true;
}

/* Shifts by 0 to 15 bits. */
static bool shift_right(Integer *result, const Integer *a, int bits)
{
    if (!integer_reserve(result, a->length))
        return false;

    Digit *to = result->digits + a->length, above = 0;
    const Digit *from = a->digits + a->length;
    for (int n = a->length; n > 0; n--) {
        Digit digit = *--from;
        *--to = ((DoubleDigit)above << DIGIT_BITS | digit) >> bits;
        above = digit;
    }
    integer_trim(result, a->length);
    return true;
}

/* The quotient of the n + 1 digits of `u` by the n of `v`, or one more. */
static Digit estimate(const Digit *u, const Digit *v, int n)
{
    Digit v1 = v[n - 1], v0 = n > 1 ? v[n - 2] : 0, u0 = n > 1 ? u[n - 2] : 0;
    DoubleDigit top = (DoubleDigit)u[n] << DIGIT_BITS | u[n - 1];
    Digit guess = u[n] == v1 ? DIGIT_MAX : top / v1;
    DoubleDigit rest = top - DIGIT_PRODUCT(guess, v1);

    while (rest <= DIGIT_MAX && DIGIT_PRODUCT(guess, v0) > (rest << DIGIT_BITS | u0)) {
        guess--;
        rest += v1;
    }
    return guess;
}

/* Leaves the remainder in `u`. `v` is shifted, and has a zero digit above its top. */
static void divide_shifted(Digit *quotient, int places, Digit *u, const Integer *v, Digit *row)
{
    int n = v->length;

    while (places-- > 0) {
        Digit *window = u + places;
        Digit digit = estimate(window, v->digits, n);

        row[n] = row_product(row, v->digits, n, digit);
        if (digits_subtract(window, window, row, n + 1)) {
            digits_add(window, window, v->digits, n + 1);
            digit--;
        }
        if (quotient)
            quotient[places] = digit;
    }
}

bool integer_divide(Integer *quotient, Integer *remainder, const Integer *a, const Integer *divisor)
{
    if (quotient)
        quotient->length = 0;
    if (integer_compare(a, divisor) < 0)
        return integer_copy(remainder, a);

    int n = divisor->length, places = a->length - n + 1;
    int shift = n * DIGIT_BITS - digits_bits(divisor->digits, n);
    Integer *u = integer_new(), *v = integer_new(), *row = integer_new();
    bool enough = u && v && row && shift_left(u, a, shift) && shift_left(v, divisor, shift) &&
                  integer_reserve(row, n + 1) && (!quotient || integer_reserve(quotient, places));

    if (enough) {
        divide_shifted(quotient ? quotient->digits : NULL, places, u->digits, v, row->digits);
        if (quotient)
            integer_trim(quotient, places);
        integer_trim(u, n);
        enough = shift_right(remainder, u, shift);
    }
    integer_free(row);
    integer_free(v);
    integer_free(u);
    return enough;
}
