/* Products and squares of integers. As in BNLib, each loop over digits is unrolled four times. */
#include "integer.h"

/* Runs STEP on each of the `n` digits of `a`, where a step fills `width` digits of `out`. */
#define UNROLLED(STEP, out, width)                          \
    do {                                                    \
        for (; n >= 4; n -= 4, a += 4, out += 4 * (width)) { \
            STEP(0);                                        \
            STEP(1);                                        \
            STEP(2);                                        \
            STEP(3);                                        \
        }                                                   \
        for (; n > 0; n--, a++, out += (width))             \
            STEP(0);                                        \
    } while (0)

/* Stores the low digit of `value` plus the carry, and carries the high one. */
#define COLUMN(place, value)                  \
    do {                                      \
        DoubleDigit column = (value) + carry; \
        (place) = column;                     \
        carry = column >> DIGIT_BITS;         \
    } while (0)

#define PRODUCT(i) COLUMN(product[i], DIGIT_PRODUCT(a[i], factor))
#define ADD_PRODUCT(i) COLUMN(sum[i], DIGIT_PRODUCT(a[i], factor) + sum[i])
#define ADD_SQUARE(i)                                                   \
    do {                                                                \
        COLUMN(sum[2 * (i)], DIGIT_PRODUCT(a[i], a[i]) + sum[2 * (i)]); \
        COLUMN(sum[2 * (i) + 1], (DoubleDigit)sum[2 * (i) + 1]);        \
    } while (0)

Digit row_product(Digit *product, const Digit *a, int n, Digit factor)
{
    Digit carry = 0;

    UNROLLED(PRODUCT, product, 1);
    return carry;
}

Digit row_add_product(Digit *sum, const Digit *a, int n, Digit factor)
{
    Digit carry = 0;

    UNROLLED(ADD_PRODUCT, sum, 1);
    return carry;
}

static void add_squares(Digit *sum, const Digit *a, int n)
{
    Digit carry = 0;

    UNROLLED(ADD_SQUARE, sum, 2);
}

bool integer_multiply(Integer *product, const Integer *a, const Integer *b)
{
    int n = a->length;

    product->length = 0;
    if (n == 0 || b->length == 0)
        return true;
    if (!integer_reserve(product, n + b->length))
        return false;

    Digit *row = product->digits;
    row[n] = row_product(row, a->digits, n, b->digits[0]);
    for (int i = 1; i < b->length; i++) {
        row++;
        row[n] = row_add_product(row, a->digits, n, b->digits[i]);
    }
    integer_trim(product, n + b->length);
    return true;
}

/* Each product of two different digits is computed once, and their sum doubled. */
bool integer_square(Integer *square, const Integer *a)
{
    int n = a->length;

    square->length = 0;
    if (!integer_reserve(square, 2 * n))
        return false;

    Digit *sum = square->digits;
    digits_clear(sum, 2 * n);
    for (int i = 0; i < n - 1; i++)
        sum[n + i] = row_add_product(sum + 2 * i + 1, a->digits + i + 1, n - i - 1, a->digits[i]);
    digits_add(sum, sum, sum, 2 * n);
    add_squares(sum, a->digits, n);
    integer_trim(square, 2 * n);
    return true;
}
