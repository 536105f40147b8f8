/* Copying, comparing, shifting and converting numbers. */
#include "digits.h"

void digits_clear(Digit *a, int n)
{
    while (n-- > 0)
        *a++ = 0;
}

void digits_set(Digit *a, int n, Digit value)
{
    digits_clear(a, n);
    a[0] = value;
}

void digits_copy(Digit *to, const Digit *from, int n)
{
    while (n-- > 0)
        *to++ = *from++;
}

int digits_length(const Digit *a, int n)
{
    for (a += n; n > 0 && *--a == 0;)
        n--;
    return n;
}

int digits_bits(const Digit *a, int n)
{
    n = digits_length(a, n);
    if (n == 0)
        return 0;

    int bits = n * DIGIT_BITS;
    for (Digit top = a[n - 1]; top <= DIGIT_MAX / 2; top <<= 1)
        bits--;
    return bits;
}

int digits_compare(const Digit *a, const Digit *b, int n)
{
    for (a += n, b += n; n > 0; n--) {
        if (*--a != *--b)
            return *a < *b ? -1 : 1;
    }
    return 0;
}

Digit digits_carry(Digit *a, int n, Digit carry)
{
    for (; carry != 0 && n > 0; n--, a++) {
        *a += carry;
        carry = *a < carry;
    }
    return carry;
}

void digits_shift_right(Digit *a, int n, int bits)
{
    for (; n > 1; n--, a++)
        a[0] = a[0] >> bits | a[1] << (DIGIT_BITS - bits);
    a[0] >>= bits;
}

void digits_add_mod(Digit *sum, const Digit *a, const Digit *b, const Digit *modulus, int n)
{
    if (digits_add(sum, a, b, n) || digits_compare(sum, modulus, n) >= 0)
        digits_subtract(sum, sum, modulus, n);
}

void digits_subtract_mod(Digit *difference, const Digit *a, const Digit *b, const Digit *modulus, int n)
{
    if (digits_subtract(difference, a, b, n))
        digits_add(difference, difference, modulus, n);
}

const uint8_t *digits_read(Digit *a, int n, const uint8_t *bytes, int count)
{
    digits_clear(a, n);
    while (count-- > 0)
        a[count >> 1] |= (Digit)*bytes++ << (count & 1) * 8;
    return bytes;
}

uint8_t *digits_write(uint8_t *bytes, int count, const Digit *a)
{
    while (count-- > 0)
        *bytes++ = a[count >> 1] >> (count & 1) * 8;
    return bytes;
}
