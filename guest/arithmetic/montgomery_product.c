/* Montgomery's product in portable C: multiply, then reduce. */
#include "montgomery.h"

/* Each row clears the lowest digit, whose place then keeps the row's carry until the end. */
void montgomery_reduce(const Modulus *modulus, Digit *result)
{
    int n = modulus->length;
    Digit *low = modulus->product, *high = low + n;

    for (Digit *row = low; row < high; row++)
        *row = digits_add_product(row, modulus->digits, n, (unsigned)*row * modulus->factor);
    digits_add_mod(result, high, low, modulus->digits, n);
}

void montgomery_multiply(const Modulus *modulus, Digit *result, const Digit *a, const Digit *b)
{
    int n = modulus->length;

    if (modulus->karatsuba)
        digits_karatsuba(modulus->product, a, b, n, modulus->product + 2 * n);
    else if (a == b)
        digits_square(modulus->product, a, n);
    else
        digits_multiply(modulus->product, a, n, b, n);
    montgomery_reduce(modulus, result);
}
