/* Residues, sums, products and inverses, each made of whole calls of the library. */
#include "integer.h"

/* "A simple multiple-precision division". */
Status integer_mod(Integer *result, const Integer *a, const Integer *modulus)
{
    return heap_status(integer_divide(NULL, result, a, modulus));
}

static Status reduce_and_free(Integer *result, Integer *temporary, bool computed, const Integer *modulus)
{
    Status status = computed ? integer_mod(result, temporary, modulus) : STATUS_OUT_OF_MEMORY;

    integer_free(temporary);
    return status;
}

Status integer_mod_add(Integer *result, const Integer *a, const Integer *b, const Integer *modulus)
{
    Integer *sum = integer_new();

    return reduce_and_free(result, sum, sum && integer_add(sum, a, b), modulus);
}

Status integer_mod_multiply(Integer *result, const Integer *a, const Integer *b, const Integer *modulus)
{
    Integer *product = integer_new();

    return reduce_and_free(result, product, product && integer_multiply(product, a, b), modulus);
}

Status integer_mod_square(Integer *result, const Integer *a, const Integer *modulus)
{
    Integer *square = integer_new();

    return reduce_and_free(result, square, square && integer_square(square, a), modulus);
}

typedef struct {
    Integer *r0, *r1, *t0, *t1, *quotient, *next;
} Euclid;

/* Moves a sequence on by one term, and reuses the oldest number for the term after. */
static void advance(Integer **older, Integer **newer, Integer **next)
{
    Integer *spare = *older;

    *older = *newer;
    *newer = *next;
    *next = spare;
}

/* Keeps r0 = -t0 a and r1 = t1 a, or both with the other sign, so that no number is negative. */
static Status invert(Euclid *e, Integer *result, const Integer *a, const Integer *modulus)
{
    bool negative = true;

    if (!integer_copy(e->r0, modulus) || !integer_copy(e->r1, a))
        return STATUS_OUT_OF_MEMORY;
    integer_set(e->t1, 1);
    while (e->r1->length > 0) {
        if (!integer_divide(e->quotient, e->next, e->r0, e->r1))
            return STATUS_OUT_OF_MEMORY;
        advance(&e->r0, &e->r1, &e->next);
        if (!integer_multiply(e->next, e->t1, e->quotient) || !integer_add(e->next, e->next, e->t0))
            return STATUS_OUT_OF_MEMORY;
        advance(&e->t0, &e->t1, &e->next);
        negative = !negative;
    }

    if (e->r0->length != 1 || e->r0->digits[0] != 1)
        return STATUS_BAD_PARAMETER;
    return heap_status(negative ? integer_subtract(result, modulus, e->t0) : integer_copy(result, e->t0));
}

Status integer_mod_invert(Integer *result, const Integer *a, const Integer *modulus)
{
    Euclid e = {integer_new(), integer_new(), integer_new(), integer_new(), integer_new(), integer_new()};
    bool enough = e.r0 && e.r1 && e.t0 && e.t1 && e.quotient && e.next;
    Status status = enough ? invert(&e, result, a, modulus) : STATUS_OUT_OF_MEMORY;

    integer_free(e.next);
    integer_free(e.quotient);
    integer_free(e.t1);
    integer_free(e.t0);
    integer_free(e.r1);
    integer_free(e.r0);
    return status;
}
