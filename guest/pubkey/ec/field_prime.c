/* A prime field in Montgomery's form, with or without Karatsuba's product (CryptoPalm, section 3.5). */
#include "field.h"

_Static_assert(sizeof(((Field *)0)->scratch) >= MONTGOMERY_SCRATCH(FIELD_DIGITS) * sizeof(Digit), "scratch");

void field_start(Field *field, bool karatsuba)
{
    montgomery_start(&field->modulus, field_modulus, FIELD_DIGITS, field->scratch, karatsuba);
}

void field_enter(Field *field, Element x)
{
    montgomery_enter(&field->modulus, x, x);
}

void field_leave(Field *field, Element x)
{
    montgomery_leave(&field->modulus, x, x);
}

void field_add(Element sum, const Element a, const Element b)
{
    digits_add_mod(sum, a, b, field_modulus, FIELD_DIGITS);
}

void field_subtract(Element difference, const Element a, const Element b)
{
    digits_subtract_mod(difference, a, b, field_modulus, FIELD_DIGITS);
}

void field_multiply(Field *field, Element product, const Element a, const Element b)
{
    montgomery_multiply(&field->modulus, product, a, b);
}

void field_square(Field *field, Element square, const Element a)
{
    montgomery_multiply(&field->modulus, square, a, a);
}

void field_invert(Field *field, Element inverse, const Element a)
{
    montgomery_leave(&field->modulus, inverse, a);
    digits_invert(inverse, inverse, field_modulus, FIELD_DIGITS, field->scratch);
    field_enter(field, inverse);
}
