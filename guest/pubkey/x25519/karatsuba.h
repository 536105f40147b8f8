/* The tuned arithmetic modulo 2^255 - 19, on MULU. See field.h.
 *
 * Its time depends on the operands, through MULU and through branches on signs and carries. */
#ifndef KARATSUBA_H
#define KARATSUBA_H

#include "pubkey/x25519/number.h"
#include <guest.h>

/* A product is reduced at once, so it needs no form of its own. */
typedef Number Element, Product;

/* It needs no tables. */
typedef struct {
} Field;

void karatsuba_multiply(Product *product, const Element *x, const Element *y);
void karatsuba_square(Product *product, const Element *x);
void karatsuba_add(Element *sum, const Product *x, const Product *y);
void karatsuba_subtract(Element *difference, const Product *x, const Product *y);
void karatsuba_add_a24(Element *sum, const Product *x, const Element *y);

#define field_multiply(field, ...) ((void)(field), karatsuba_multiply(__VA_ARGS__))
#define field_square(field, ...) ((void)(field), karatsuba_square(__VA_ARGS__))
#define field_add karatsuba_add
#define field_subtract karatsuba_subtract
#define field_add_a24 karatsuba_add_a24

INLINE void copy_number(Number *to, const Number *from)
{
#pragma GCC unroll 8
    for (int i = 0; i < NUMBER_LONGS; i++)
        to->longs[i] = from->longs[i];
}

#define field_carry copy_number
#define field_unpack copy_number
#define field_pack copy_number

#endif
