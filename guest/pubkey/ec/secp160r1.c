/* SEC 2's curve secp160r1: y^2 = x^3 - 3x + b, modulo 2^160 - 2^31 - 1. */
#include "point.h"

const Element field_modulus = {
    0xFFFF, 0x7FFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF,
};
const Element curve_base_x = {
    0xFC82, 0x13CB, 0x8BB9, 0x68C3, 0x6989, 0x4664, 0x7328, 0x8EF5, 0xB568, 0x4A96,
};
const Element curve_base_y = {
    0xFB32, 0x7AC5, 0x5137, 0x0423, 0xC912, 0x59DC, 0x947D, 0x3168, 0x2855, 0x23A6,
};
const Scalar curve_order = {
    0x2257, 0xCA75, 0xAED3, 0xF927, 0xF4C8, 0x0001, 0x0000, 0x0000, 0x0000, 0x0000, 0x0001,
};

void point_negate(UNUSED Field *field, Point *point)
{
    static const Element zero = {0};

    field_subtract(point->y, zero, point->y);
}

/* With a = -3, the tangent's numerator 3 x^2 + a z^4 is 3 (x - z^2)(x + z^2). */
void point_double(Field *field, Point *point)
{
    Digit *x = point->x, *y = point->y, *z = point->z;
    Element slope, term;

    if (point_is_infinity(point))
        return;
    field_square(field, term, z);
    field_subtract(slope, x, term);
    field_add(term, x, term);
    field_multiply(field, term, slope, term);
    field_add(slope, term, term);
    field_add(slope, slope, term);

    field_add(term, y, y);
    field_multiply(field, z, z, term); /* z' = 2 y z */
    field_square(field, y, y);
    field_add(y, y, y);
    field_multiply(field, term, x, y);
    field_add(term, term, term); /* 4 x y^2 */
    field_square(field, y, y);
    field_add(y, y, y); /* 8 y^4 */

    field_square(field, x, slope);
    field_subtract(x, x, term);
    field_subtract(x, x, term); /* x' = slope^2 - 8 x y^2 */
    field_subtract(term, term, x);
    field_multiply(field, term, term, slope);
    field_subtract(y, term, y); /* y' = slope (4 x y^2 - x') - 8 y^4 */
    point->affine = false;
}

void point_add_chord(Field *field, Point *sum, const Point *other, const Element run, const Element rise)
{
    Digit *x = sum->x, *y = sum->y, *z = sum->z;
    Element term, cube;

    field_multiply(field, z, z, run);
    if (!other->affine)
        field_multiply(field, z, z, other->z);
    field_square(field, term, run);
    field_multiply(field, cube, term, run);
    field_multiply(field, term, term, x);

    field_square(field, x, rise);
    field_subtract(x, x, cube);
    field_subtract(x, x, term);
    field_subtract(x, x, term); /* x' = rise^2 - run^3 - 2 x run^2 */
    field_subtract(term, term, x);
    field_multiply(field, term, term, rise);
    field_multiply(field, y, y, cube);
    field_subtract(y, term, y); /* y' = rise (x run^2 - x') - y run^3 */
}
