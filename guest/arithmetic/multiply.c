/* Products: row by row, and by Karatsuba and Ofman's method. */
#include "digits.h"

/* Shorter operands are not split. CryptoPalm splits even the 10 digits of its prime curve; an image
 * with faster inner loops sets a limit of its own. */
#ifndef KARATSUBA_MIN_DIGITS
#define KARATSUBA_MIN_DIGITS 10
#endif

void digits_multiply(Digit *product, const Digit *a, int a_length, const Digit *b, int b_length)
{
    digits_clear(product, a_length);
    for (; b_length > 0; b_length--, product++)
        product[a_length] = digits_add_product(product, a, a_length, *b++);
}

/* Each product of two different digits is computed once, and their sum doubled. */
void digits_square(Digit *product, const Digit *a, int n)
{
    digits_clear(product, 2 * n);
    for (int i = 0; i < n - 1; i++)
        product[n + i] = digits_add_product(product + 2 * i + 1, a + i + 1, n - i - 1, a[i]);
    digits_add(product, product, product, 2 * n);

    for (DoubleDigit carry = 0; n > 0; n--, a++) {
        carry += DIGIT_PRODUCT(*a, *a) + *product;
        *product++ = carry;
        carry = (carry >> DIGIT_BITS) + *product;
        *product++ = carry;
        carry >>= DIGIT_BITS;
    }
}

/* Writes the distance between the halves of `a`, and tells whether the high half is the greater. */
static bool halves_apart(Digit *distance, const Digit *a, int low, int high)
{
    distance[low - 1] = 0;
    digits_copy(distance, a + low, high);

    bool rising = digits_compare(distance, a, low) > 0;
    if (rising)
        digits_subtract(distance, distance, a, low);
    else
        digits_subtract(distance, a, distance, low);
    return rising;
}

/* With a = a0 + a1 B and b = b0 + b1 B, the middle term is a0 b0 + a1 b1 - (a0 - a1)(b0 - b1). */
void digits_karatsuba(Digit *product, const Digit *a, const Digit *b, int n, Digit *scratch)
{
    if (n < KARATSUBA_MIN_DIGITS) {
        if (a == b)
            digits_square(product, a, n);
        else
            digits_multiply(product, a, n, b, n);
        return;
    }

    int high = n / 2, low = n - high;
    Digit *cross = scratch, *middle = cross + 2 * low, *deeper = middle + 2 * low;
    Digit *a_apart = middle, *b_apart = a == b ? a_apart : a_apart + low;
    bool a_rising = halves_apart(a_apart, a, low, high);
    bool b_rising = a == b ? a_rising : halves_apart(b_apart, b, low, high);

    digits_karatsuba(cross, a_apart, b_apart, low, deeper);
    digits_karatsuba(product, a, b, low, deeper);
    digits_karatsuba(product + 2 * low, a + low, b + low, high, deeper);

    Digit carry = digits_add(middle, product, product + 2 * low, 2 * high);
    digits_copy(middle + 2 * high, product + 2 * high, 2 * (low - high));
    carry = digits_carry(middle + 2 * high, 2 * (low - high), carry);
    if (a_rising == b_rising)
        carry -= digits_subtract(middle, middle, cross, 2 * low);
    else
        carry += digits_add(middle, middle, cross, 2 * low);
    carry += digits_add(product + low, product + low, middle, 2 * low);
    digits_carry(product + 3 * low, 2 * n - 3 * low, carry);
}
