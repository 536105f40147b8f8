/* The inner loops of digits.h in portable C, as Wong's and CryptoPalm's libraries had them. */
#include "digits.h"

Digit digits_add(Digit *sum, const Digit *a, const Digit *b, int n)
{
    DoubleDigit carry = 0;

    while (n-- > 0) {
        carry += (DoubleDigit)*a++ + *b++;
        *sum++ = carry;
        carry >>= DIGIT_BITS;
    }
    return carry;
}

Digit digits_subtract(Digit *difference, const Digit *a, const Digit *b, int n)
{
    Digit borrow = 0;

    while (n-- > 0) {
        DoubleDigit column = (DoubleDigit)*a++ - *b++ - borrow;
        *difference++ = column;
        borrow = column >> DIGIT_BITS & 1;
    }
    return borrow;
}

Digit digits_add_product(Digit *sum, const Digit *a, int n, Digit factor)
{
    DoubleDigit carry = 0;

    while (n-- > 0) {
        carry += DIGIT_PRODUCT(*a++, factor) + *sum;
        *sum++ = carry;
        carry >>= DIGIT_BITS;
    }
    return carry;
}

Digit digits_subtract_product(Digit *difference, const Digit *a, int n, Digit factor)
{
    Digit borrow = 0;

    while (n-- > 0) {
        DoubleDigit column = *difference - DIGIT_PRODUCT(*a++, factor) - borrow;
        *difference++ = column;
        borrow = -(Digit)(column >> DIGIT_BITS);
    }
    return borrow;
}
