/* What the points of both kinds of curve have in common. */
#include "point.h"

static void set_affine(Field *field, Point *point)
{
    digits_set(point->z, FIELD_DIGITS, 1);
    field_enter(field, point->z);
    point->affine = true;
}

void point_from_plain(Field *field, Point *point, const Element x, const Element y)
{
    field_copy(point->x, x);
    field_copy(point->y, y);
    field_enter(field, point->x);
    field_enter(field, point->y);
    set_affine(field, point);
}

void point_set_infinity(Point *point)
{
    digits_clear(point->z, FIELD_DIGITS);
    point->affine = false;
}

/* (x z^2, y z^3) */
static void scale(Field *field, Element x, Element y, const Point *point, const Element z)
{
    Element power;

    field_square(field, power, z);
    field_multiply(field, x, point->x, power);
    field_multiply(field, power, power, z);
    field_multiply(field, y, point->y, power);
}

void point_normalise(Field *field, Point *point)
{
    field_invert(field, point->z, point->z);
    scale(field, point->x, point->y, point, point->z);
    set_affine(field, point);
}

void point_add(Field *field, Point *sum, const Point *other)
{
    Element run, rise;

    if (point_is_infinity(other))
        return;
    if (point_is_infinity(sum)) {
        *sum = *other;
        return;
    }

    scale(field, run, rise, other, sum->z);
    if (!other->affine)
        scale(field, sum->x, sum->y, sum, other->z);
    field_subtract(run, run, sum->x);
    field_subtract(rise, rise, sum->y);
    if (!field_is_zero(run)) {
        point_add_chord(field, sum, other, run, rise);
        sum->affine = false;
    } else if (field_is_zero(rise)) {
        *sum = *other;
        point_double(field, sum);
    } else {
        point_set_infinity(sum);
    }
}
