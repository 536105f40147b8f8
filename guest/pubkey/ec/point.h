/* Points in the projective coordinates of IEEE P1363's annex A: (x / z^2, y / z^3). */
#ifndef POINT_H
#define POINT_H

#include "field.h"

/* Both curves' orders have a few bits more than 160. */
enum { SCALAR_DIGITS = 11, SCALAR_BYTES = 21 };

typedef Digit Scalar[SCALAR_DIGITS];

typedef struct {
    Element x, y, z; /* z is zero at infinity */
    bool affine;     /* whether z is 1, which makes the point cheaper to add */
} Point;

/* point.c */
void point_from_plain(Field *field, Point *point, const Element x, const Element y);
void point_set_infinity(Point *point);
/* Makes z 1. The point is not at infinity. */
void point_normalise(Field *field, Point *point);
void point_add(Field *field, Point *sum, const Point *other);

INLINE bool point_is_infinity(const Point *point)
{
    return field_is_zero(point->z);
}

/* The rest is in each curve's own file. */
extern const Scalar curve_order;
extern const Element curve_base_x, curve_base_y;

void point_negate(Field *field, Point *point);
void point_double(Field *field, Point *point);

/* The end of an addition. `sum` has its x and y over the two points' common denominator, and
 * `run`, which is not zero, and `rise` lead from there to those of `other`. */
void point_add_chord(Field *field, Point *sum, const Point *other, const Element run, const Element rise);

#endif
