/* Into Montgomery's form, and out of it. */
#include <stddef.h>

#include "montgomery.h"

/* An odd number is its own inverse modulo 8, and each of Newton's steps doubles the right bits. */
Digit montgomery_factor(Digit odd)
{
    Digit inverse = odd;

    for (int bits = 3; bits < DIGIT_BITS; bits *= 2)
        inverse *= 2U - (unsigned)odd * inverse;
    return -inverse;
}

void montgomery_start(Modulus *modulus, const Digit *digits, int length, Digit *scratch, bool karatsuba)
{
    modulus->digits = digits;
    modulus->product = scratch;
    modulus->length = length;
    modulus->factor = montgomery_factor(digits[0]);
    modulus->karatsuba = karatsuba;
}

void montgomery_enter(const Modulus *modulus, Digit *result, const Digit *x)
{
    int n = modulus->length;

    digits_clear(modulus->product, n);
    digits_copy(modulus->product + n, x, n);
    digits_divide(NULL, modulus->product, 2 * n, modulus->digits, n);
    digits_copy(result, modulus->product, n);
}

void montgomery_leave(const Modulus *modulus, Digit *result, const Digit *x)
{
    digits_copy(modulus->product, x, modulus->length);
    digits_clear(modulus->product + modulus->length, modulus->length);
    montgomery_reduce(modulus, result);
}
