/* Sums and differences of integers, and their order. */
#include "integer.h"

int integer_compare(const Integer *a, const Integer *b)
{
    if (a->length != b->length)
        return a->length - b->length;
    return digits_compare(a->digits, b->digits, a->length);
}

bool integer_add(Integer *sum, const Integer *a, const Integer *b)
{
    const Integer *longer = a->length < b->length ? b : a, *shorter = a->length < b->length ? a : b;
    int n = longer->length;

    if (!integer_reserve(sum, n + 1))
        return false;
    Digit carry = digits_add(sum->digits, longer->digits, shorter->digits, shorter->length);
    for (int i = shorter->length; i < n; i++) {
        sum->digits[i] = longer->digits[i] + carry;
        carry = sum->digits[i] < carry;
    }
    sum->digits[n] = carry;
    sum->length = n + carry;
    return true;
}

bool integer_subtract(Integer *difference, const Integer *a, const Integer *b)
{
    if (!integer_reserve(difference, a->length))
        return false;
    Digit borrow = digits_subtract(difference->digits, a->digits, b->digits, b->length);
    for (int i = b->length; i < a->length; i++) {
        Digit digit = a->digits[i];
        difference->digits[i] = digit - borrow;
        borrow = digit < borrow;
    }
    integer_trim(difference, a->length);
    return true;
}
