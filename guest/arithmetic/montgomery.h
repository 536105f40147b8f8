/* Montgomery's arithmetic, a digit at a time as Dusse and Kaliski describe it.
 * A residue x is held as x R, where R is 2^16 to the power of the modulus's length. */
#ifndef MONTGOMERY_H
#define MONTGOMERY_H

#include "digits.h"

typedef struct {
    const Digit *digits; /* odd */
    Digit *product;      /* MONTGOMERY_SCRATCH digits, or 2 length + 1 without Karatsuba */
    int length;
    Digit factor;        /* -1 / modulus, modulo 2^16 */
    bool karatsuba;
} Modulus;

#define MONTGOMERY_SCRATCH(n) (2 * (n) + 1 + KARATSUBA_SCRATCH(n))

/* -1 / odd, modulo 2^16. */
Digit montgomery_factor(Digit odd);

void montgomery_start(Modulus *modulus, const Digit *digits, int length, Digit *scratch, bool karatsuba);

/* x R and x / R. The first takes any x of the modulus's length. */
void montgomery_enter(const Modulus *modulus, Digit *result, const Digit *x);
void montgomery_leave(const Modulus *modulus, Digit *result, const Digit *x);

/* The last two are in montgomery_product.c or montgomery_columns.c. */

/* modulus->product / R. */
void montgomery_reduce(const Modulus *modulus, Digit *result);

/* a b / R. Squares, which is quicker, when `a` and `b` are one array. */
void montgomery_multiply(const Modulus *modulus, Digit *result, const Digit *a, const Digit *b);

#endif
