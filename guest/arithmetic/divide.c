/* Long division (Knuth's Algorithm D), and inverses by the extended Euclidean algorithm. */
#include <stddef.h>

#include "digits.h"

/* Digit `index` of a << shift. Only the digits that an estimate reads are ever normalised. */
INLINE Digit shifted(const Digit *a, int index, int shift)
{
    if (index < 0)
        return 0;
    if (shift == 0)
        return a[index];
    return a[index] << shift | (index > 0 ? a[index - 1] >> (DIGIT_BITS - shift) : 0);
}

/* The quotient of three digits by two, which is the next quotient digit or one more. */
INLINE Digit estimate(Digit u2, Digit u1, Digit u0, Digit v1, Digit v0)
{
    DoubleDigit top = (DoubleDigit)u2 << DIGIT_BITS | u1;
    Digit guess = u2 == v1 ? DIGIT_MAX : top / v1;
    DoubleDigit rest = top - DIGIT_PRODUCT(guess, v1);

    while (rest <= DIGIT_MAX && DIGIT_PRODUCT(guess, v0) > (rest << DIGIT_BITS | u0)) {
        guess--;
        rest += v1;
    }
    return guess;
}

void digits_divide(Digit *quotient, Digit *u, int u_length, const Digit *v, int v_length)
{
    int n = digits_length(v, v_length), shift = n * DIGIT_BITS - digits_bits(v, n);
    Digit v1 = shifted(v, n - 1, shift), v0 = shifted(v, n - 2, shift);

    if (quotient)
        digits_clear(quotient, u_length);
    u[u_length] = 0;
    for (int top = digits_length(u, u_length); top >= n; top--) {
        Digit *window = u + top - n;
        Digit digit = estimate(shifted(u, top, shift), shifted(u, top - 1, shift), shifted(u, top - 2, shift), v1, v0);

        if (digit != 0 && digits_subtract_product(window, v, n, digit) > u[top]) {
            digits_add(window, window, v, n);
            digit--;
        }
        u[top] = 0;
        if (quotient)
            quotient[top - n] = digit;
    }
}

INLINE void exchange(Digit **a, Digit **b)
{
    Digit *held = *a;
    *a = *b;
    *b = held;
}

/* Keeps r0 = -t0 a and r1 = t1 a, or both with the other sign, so that no number is negative. */
bool digits_invert(Digit *inverse, const Digit *a, const Digit *modulus, int n, Digit *scratch)
{
    Digit *r0 = scratch, *r1 = r0 + n + 1, *t0 = r1 + n + 1, *t1 = t0 + n + 1, *quotient = t1 + n + 1;
    int r0_length = n, r1_length;
    bool negative = true;

    digits_copy(r0, modulus, n);
    digits_copy(r1, a, n);
    digits_clear(t0, n + 1);
    digits_set(t1, n + 1, 1);
    while ((r1_length = digits_length(r1, r0_length)) > 0) {
        int t1_length = digits_length(t1, n);

        digits_divide(quotient, r0, r0_length, r1, r1_length);
        for (int i = digits_length(quotient, r0_length); i-- > 0;) {
            Digit carry = digits_add_product(t0 + i, t1, t1_length, quotient[i]);
            digits_carry(t0 + i + t1_length, n - i - t1_length, carry);
        }
        exchange(&r0, &r1);
        exchange(&t0, &t1);
        r0_length = r1_length;
        negative = !negative;
    }

    if (negative)
        digits_subtract(inverse, modulus, t0, n);
    else
        digits_copy(inverse, t0, n);
    return digits_bits(r0, r0_length) == 1;
}
