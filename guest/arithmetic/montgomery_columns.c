/* Montgomery's product on columns.h. It has no use for Karatsuba's method. */
#include "columns.h"
#include "montgomery.h"

void montgomery_reduce(const Modulus *modulus, Digit *result)
{
    int n = modulus->length;

    if (columns_reduce(result, modulus->product, modulus->digits, n, modulus->factor) ||
        digits_compare(result, modulus->digits, n) >= 0)
        digits_subtract(result, result, modulus->digits, n);
}

void montgomery_multiply(const Modulus *modulus, Digit *result, const Digit *a, const Digit *b)
{
    if (a == b)
        columns_square(modulus->product, a, modulus->length);
    else
        columns_multiply(modulus->product, a, b, modulus->length);
    montgomery_reduce(modulus, result);
}
