/* Arithmetic modulo 2^255 - 19, in one of two forms. Each defines these types:
 *
 *     Element     what can be multiplied
 *     Product     what a multiplication gives, and can be added
 *     Field       the tables that a multiplication needs
 *
 * and these operations, in which the result comes before the operands:
 *
 *     field_multiply(Field, Product, Element, Element)     field_add(Element, Product, Product)
 *     field_square(Field, Product, Element)                field_subtract(Element, Product, Product)
 *     field_unpack(Product, Number)                        field_carry(Element, Product)
 *     field_pack(Number, Element)
 *     field_add_a24(Element, Product x, Element y)         x + 121666 y
 *
 * The ladder only ever adds products, and only multiplies their sums. So a form with short limbs needs
 * one pass of carries between two multiplications, and not two. */
#ifndef FIELD_H
#define FIELD_H

#ifdef CONSTANT_TIME
#include "pubkey/x25519/triangular.h"
#else
#include "pubkey/x25519/karatsuba.h"
#endif

#endif
