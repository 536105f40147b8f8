/* Scalar multiplication for speed: Lim and Lee's comb for the base point, and a signed window for
 * any other. A sum of two multiples shares its doublings. */
#include "multiples.h"

enum { TEETH = 6, SPACING = 27, SCALAR_BITS = TEETH * SPACING };
enum { WINDOW_BITS = 4, ODD_MULTIPLES = 1 << (WINDOW_BITS - 2) };

_Static_assert(TABLE_POINTS == (1 << TEETH) - 1, "the table has a point for each pattern of teeth");

/* Entry i - 1 is the sum of 2^(27 t) G over the bits t of i. */
void multiples_fill(Field *field, BaseTable *table)
{
    for (int pattern = 2, tooth = 1; pattern <= TABLE_POINTS; pattern++) {
        Point *point = &table->point[pattern - 1];

        *point = table->point[tooth - 1];
        if (pattern == 2 * tooth) {
            tooth = pattern;
            for (int bit = 0; bit < SPACING; bit++)
                point_double(field, point);
        } else {
            point_add(field, point, &table->point[pattern - tooth - 1]);
        }
        point_normalise(field, point);
    }
    table->filled = true;
}

static void add_teeth(Field *field, Point *sum, const BaseTable *table, const Scalar k, int bit)
{
    int pattern = 0;

    for (bit += SCALAR_BITS - SPACING; bit >= 0; bit -= SPACING)
        pattern = pattern << 1 | digits_bit(k, bit);
    if (pattern != 0)
        point_add(field, sum, &table->point[pattern - 1]);
}

void multiple_of_base(Field *field, Point *result, const BaseTable *table, const Scalar k)
{
    point_set_infinity(result);
    for (int bit = SPACING; bit-- > 0;) {
        point_double(field, result);
        add_teeth(field, result, table, k, bit);
    }
}

/* Writes k with odd terms from -7 to 7, and at least three zeros above each. */
static void recode(int8_t term[SCALAR_BITS], const Scalar k)
{
    int pending = k[0] % (1 << (WINDOW_BITS - 1)); /* what is left of k's next bits */

    for (int bit = 0; bit < SCALAR_BITS; bit++) {
        pending += digits_bit(k, bit + WINDOW_BITS - 1) << (WINDOW_BITS - 1);
        term[bit] = pending % 2 == 0 ? 0 : pending < 1 << (WINDOW_BITS - 1) ? pending : pending - (1 << WINDOW_BITS);
        pending = (pending - term[bit]) / 2;
    }
}

void multiples_sum(Field *field, Point *result, const BaseTable *table, const Scalar k, const Point *q, const Scalar l)
{
    Point odd[ODD_MULTIPLES], other = *q;
    int8_t term[SCALAR_BITS];

    point_double(field, &other);
    odd[0] = *q;
    for (int i = 1; i < ODD_MULTIPLES; i++) {
        odd[i] = other;
        point_add(field, &odd[i], &odd[i - 1]);
    }

    recode(term, l);
    point_set_infinity(result);
    for (int bit = SCALAR_BITS; bit-- > 0;) {
        point_double(field, result);
        if (term[bit] > 0) {
            point_add(field, result, &odd[term[bit] / 2]);
        } else if (term[bit] < 0) {
            other = odd[-term[bit] / 2];
            point_negate(field, &other);
            point_add(field, result, &other);
        }
        if (bit < SPACING)
            add_teeth(field, result, table, k, bit);
    }
}
