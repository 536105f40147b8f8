/* Scalar multiplication as in CryptoPalm (section 3.5): IEEE P1363's signed binary method, and for
 * the base point, if its table is filled, that of Brickell, Gordon, McCurley and Wilson. */
#include "multiples.h"

enum { RADIX_BITS = 4, RADIX = 1 << RADIX_BITS, PLACES_IN_DIGIT = DIGIT_BITS / RADIX_BITS };

/* Entry i is 16^i G. */
void multiples_fill(Field *field, BaseTable *table)
{
    Point power = table->point[0];

    for (int place = 1; place < TABLE_POINTS; place++) {
        for (int bit = 0; bit < RADIX_BITS; bit++)
            point_double(field, &power);
        point_normalise(field, &power);
        table->point[place] = power;
    }
    table->filled = true;
}

/* 2k = 3k - k, and the bits of those two differ in only a third of their places. */
static void signed_binary(Field *field, Point *result, const Point *point, const Scalar k)
{
    Point opposite = *point;
    Scalar triple;

    point_negate(field, &opposite);
    digits_clear(triple, SCALAR_DIGITS);
    digits_add_product(triple, k, SCALAR_DIGITS, 3);
    point_set_infinity(result);
    for (int bit = digits_bits(triple, SCALAR_DIGITS) - 1; bit > 0; bit--) {
        point_double(field, result);
        if (digits_bit(triple, bit) != digits_bit(k, bit))
            point_add(field, result, digits_bit(k, bit) ? &opposite : point);
    }
}

/* An entry whose place holds the value v joins `partial` in time to be added v times. */
static void brickell(Field *field, Point *result, const BaseTable *table, const Scalar k)
{
    Point partial;

    point_set_infinity(&partial);
    point_set_infinity(result);
    for (unsigned value = RADIX - 1; value > 0; value--) {
        for (unsigned place = 0; place < TABLE_POINTS; place++) {
            if ((k[place / PLACES_IN_DIGIT] >> place % PLACES_IN_DIGIT * RADIX_BITS & (RADIX - 1U)) == value)
                point_add(field, &partial, &table->point[place]);
        }
        point_add(field, result, &partial);
    }
}

void multiple_of_base(Field *field, Point *result, const BaseTable *table, const Scalar k)
{
    if (table->filled)
        brickell(field, result, table, k);
    else
        signed_binary(field, result, &table->point[0], k);
}

void multiples_sum(Field *field, Point *result, const BaseTable *table, const Scalar k, const Point *q, const Scalar l)
{
    Point second;

    multiple_of_base(field, result, table, k);
    signed_binary(field, &second, q, l);
    point_add(field, result, &second);
}
