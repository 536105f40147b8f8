/* The constant-time arithmetic modulo 2^255 - 19, on a table of triangular numbers. See field.h.
 * A look-up takes the same time at any address, as there is no cache. */
#ifndef TRIANGULAR_H
#define TRIANGULAR_H

#include "pubkey/x25519/number.h"
#include <guest.h>

/* A limb, times the 4 bytes of a table's entry, is as much as a signed 16-bit index can reach. */
enum { LIMBS = 20, LIMB_BITS = 13, LIMB_MASK = (1 << LIMB_BITS) - 1, ENTRY_BYTES = 4 };

/* Each limb is stored times ENTRY_BYTES. The top one is below 512, so the number is below 2^256. */
typedef struct {
    uint16_t limbs[LIMBS];
} Element;

/* The same weights, before the carries. A column is below 21 * 2^26, so a sum of two fits a long. */
typedef struct {
    uint32_t columns[LIMBS];
} Product;

/* The resources 1 and 2 of triangular.S. */
enum { FIELD_TABLES = 2 };
typedef struct {
    const uint32_t *tables[FIELD_TABLES];
} Field;

void triangular_multiply(const Field *field, Product *product, const Element *x, const Element *y);
void triangular_square(const Field *field, Product *product, const Element *x);
void triangular_carry(Element *element, const Product *x);
void triangular_add(Element *sum, const Product *x, const Product *y);
void triangular_subtract(Element *difference, const Product *x, const Product *y);
void triangular_add_a24(Element *sum, const Product *x, const Element *y);

#define field_multiply triangular_multiply
#define field_square triangular_square
#define field_carry triangular_carry
#define field_add triangular_add
#define field_subtract triangular_subtract
#define field_add_a24 triangular_add_a24

static void field_unpack(Product *product, const Number *number)
{
    for (unsigned i = 0; i < LIMBS; i++) {
        unsigned at = LIMB_BITS * i / 32, skip = LIMB_BITS * i % 32;
        uint32_t bits = number->longs[at] >> skip;

        if (skip + LIMB_BITS > 32 && at + 1 < NUMBER_LONGS)
            bits |= number->longs[at + 1] << (32 - skip);
        product->columns[i] = bits & LIMB_MASK;
    }
}

static void field_pack(Number *number, const Element *element)
{
    *number = (Number){{0}};
    for (unsigned i = 0; i < LIMBS; i++) {
        unsigned at = LIMB_BITS * i / 32, skip = LIMB_BITS * i % 32;
        uint32_t limb = element->limbs[i] / ENTRY_BYTES;

        number->longs[at] |= limb << skip;
        if (skip + LIMB_BITS > 32 && at + 1 < NUMBER_LONGS)
            number->longs[at + 1] |= limb >> (32 - skip);
    }
}

#endif
