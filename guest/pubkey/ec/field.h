/* The field under a curve: GF(2^163) with BINARY_CURVE, and otherwise secp160r1's prime field.
 * A result may be an operand. */
#ifndef FIELD_H
#define FIELD_H

#include "arithmetic/montgomery.h"

#ifdef BINARY_CURVE
enum { FIELD_DIGITS = 11, FIELD_BYTES = 21 };
#else
enum { FIELD_DIGITS = 10, FIELD_BYTES = 20 };
#endif

/* Always fully reduced, in whatever form the field works in. */
typedef Digit Element[FIELD_DIGITS];

typedef struct {
    Modulus modulus;
    Digit scratch[16 * FIELD_DIGITS];
} Field;

/* p, or the polynomial. It is in the curve's file. */
extern const Element field_modulus;

void field_start(Field *field, bool karatsuba);

/* From a plain number to the field's own form, and back. */
void field_enter(Field *field, Element x);
void field_leave(Field *field, Element x);

void field_add(Element sum, const Element a, const Element b);
void field_subtract(Element difference, const Element a, const Element b);
void field_multiply(Field *field, Element product, const Element a, const Element b);
void field_square(Field *field, Element square, const Element a);
/* `a` is not zero. */
void field_invert(Field *field, Element inverse, const Element a);

INLINE void field_copy(Element to, const Element from)
{
    digits_copy(to, from, FIELD_DIGITS);
}

INLINE bool field_is_zero(const Element x)
{
    return digits_length(x, FIELD_DIGITS) == 0;
}

#endif
