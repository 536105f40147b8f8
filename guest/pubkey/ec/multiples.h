/* Multiples of points: by multiples_brickell.c in `paper` images, or by multiples_comb.c. */
#ifndef MULTIPLES_H
#define MULTIPLES_H

#include "point.h"

#ifdef VARIANT_PAPER
enum { TABLE_POINTS = 41 };
#else
enum { TABLE_POINTS = 63 };
#endif

/* The curve's base point G, and multiples of it. */
typedef struct {
    Point point[TABLE_POINTS]; /* the first is G */
    bool filled;               /* whether the others are there */
} BaseTable;

/* Computes the rest of the table from its first point. */
void multiples_fill(Field *field, BaseTable *table);

/* k G, for k below the order. */
void multiple_of_base(Field *field, Point *result, const BaseTable *table, const Scalar k);

/* k G + l Q */
void multiples_sum(Field *field, Point *result, const BaseTable *table, const Scalar k, const Point *q, const Scalar l);

#endif
