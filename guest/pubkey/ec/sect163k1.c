/* SEC 2's curve sect163k1: y^2 + xy = x^3 + x^2 + 1 over GF(2^163). It is treated as any binary
 * curve would be: CryptoPalm makes no use of the Frobenius map. */
#include "point.h"

const Element field_modulus = {
    0x00C9, 0x0000, 0x0000, 0x0000, 0x0000, 0x0000, 0x0000, 0x0000, 0x0000, 0x0000, 0x0008,
};
const Element curve_base_x = {
    0xEEE8, 0x5C94, 0x6D5E, 0xDE4E, 0xD793, 0xAA07, 0x11AC, 0x7BBC, 0xC053, 0xFE13, 0x0002,
};
const Element curve_base_y = {
    0xA3D9, 0xCCDA, 0xD538, 0x0536, 0x2E80, 0x321F, 0xFF58, 0x5D38, 0x0FB0, 0x8907, 0x0002,
};
const Scalar curve_order = {
    0xA5EF, 0x99F8, 0xCC0D, 0xA2E0, 0x0108, 0x0002, 0x0000, 0x0000, 0x0000, 0x0000, 0x0004,
};

void point_negate(Field *field, Point *point)
{
    Element term;

    field_multiply(field, term, point->x, point->z);
    field_add(point->y, point->y, term);
}

void point_double(Field *field, Point *point)
{
    Digit *x = point->x, *y = point->y, *z = point->z;
    Element x_power, z_squared;

    if (point_is_infinity(point))
        return;
    field_square(field, x_power, x);
    field_square(field, z_squared, z);
    field_multiply(field, y, y, z);
    field_multiply(field, z, x, z_squared); /* z' = x z^2 */

    field_add(x, x, z_squared);
    field_square(field, x, x);
    field_square(field, x, x); /* x' = (x + z^2)^4 */

    field_add(y, y, x_power);
    field_add(y, y, z);
    field_multiply(field, y, y, x);
    field_square(field, x_power, x_power);
    field_multiply(field, x_power, x_power, z);
    field_add(y, y, x_power); /* y' = (y z + x^2 + z') x' + x^4 z' */
    point->affine = false;
}

void point_add_chord(Field *field, Point *sum, const Point *other, const Element run, const Element rise)
{
    Digit *x = sum->x, *y = sum->y, *z = sum->z;
    Element term, slope;

    field_multiply(field, z, z, run); /* l = z run */
    field_multiply(field, y, z, other->y);
    field_multiply(field, term, rise, other->x);
    field_add(y, y, term);
    field_square(field, term, z);
    field_multiply(field, y, y, term); /* v = (l other.y + rise other.x) l^2 */
    if (!other->affine)
        field_multiply(field, z, z, other->z);

    field_add(slope, rise, z);
    field_square(field, x, run);
    field_multiply(field, x, x, run);
    field_multiply(field, term, slope, rise);
    field_add(x, x, term);
    field_square(field, term, z);
    field_add(x, x, term); /* x' = run^3 + (rise + z') rise + z'^2 */
    field_multiply(field, term, slope, x);
    field_add(y, y, term); /* y' = (rise + z') x' + v */
}
