/* ECDSA as IEEE P1363's primitives, which take a digest and a nonce and do no hashing.
 * The image defines KEYGEN, SIGN or VERIFY. Every number takes 21 bytes.
 *
 *             key      extra                  result
 *   KEYGEN    d                               Qx, Qy
 *   SIGN      d, k     digest                 r, s
 *   VERIFY             digest, Qx, Qy, r, s   the r that was recomputed, or 0; then 1 if it is valid */
#include <guest.h>

#include "ec/multiples.h"

enum { OPTION_OPTIMISE };
enum { OPTIMISE_ALL, OPTIMISE_NONE, OPTIMISE_KARATSUBA, OPTIMISE_BRICKELL };

struct Context {
    Field field;
    BaseTable table;
    Scalar secret, nonce, digest, public_x, public_y, r, s, recomputed_r;
    Digit scratch[INVERT_SCRATCH(SCALAR_DIGITS)];
};

GUEST_NEEDS(sizeof(Context), 1280);

INLINE const uint8_t *read_scalar(Scalar x, const uint8_t *bytes)
{
    return digits_read(x, SCALAR_DIGITS, bytes, SCALAR_BYTES);
}

INLINE void plain_coordinate(Context *ecdsa, Scalar plain, const Element coordinate)
{
    digits_clear(plain, SCALAR_DIGITS);
    field_copy(plain, coordinate);
    field_leave(&ecdsa->field, plain);
}

#ifndef KEYGEN
static void reduce(Scalar result, Digit *wide, int length)
{
    digits_divide(NULL, wide, length, curve_order, SCALAR_DIGITS);
    digits_copy(result, wide, SCALAR_DIGITS);
}

static void multiply(Context *ecdsa, Scalar product, const Scalar a, const Scalar b)
{
    digits_multiply(ecdsa->scratch, a, SCALAR_DIGITS, b, SCALAR_DIGITS);
    reduce(product, ecdsa->scratch, 2 * SCALAR_DIGITS);
}

static void x_modulo_order(Context *ecdsa, Scalar result, Point *point)
{
    point_normalise(&ecdsa->field, point);
    plain_coordinate(ecdsa, ecdsa->scratch, point->x);
    reduce(result, ecdsa->scratch, SCALAR_DIGITS);
}
#endif

static bool in_range(const Scalar x)
{
    return digits_length(x, SCALAR_DIGITS) > 0 && digits_compare(x, curve_order, SCALAR_DIGITS) < 0;
}

#if defined(KEYGEN)

static void read_operands(Context *ecdsa, const Parameters *parameters)
{
    read_scalar(ecdsa->secret, parameters->key.data);
}

Status guest_operate(Context *ecdsa, UNUSED const Parameters *parameters)
{
    Point public;

    if (!in_range(ecdsa->secret))
        return STATUS_BAD_PARAMETER;
    multiple_of_base(&ecdsa->field, &public, &ecdsa->table, ecdsa->secret);
    point_normalise(&ecdsa->field, &public);
    plain_coordinate(ecdsa, ecdsa->public_x, public.x);
    plain_coordinate(ecdsa, ecdsa->public_y, public.y);
    return STATUS_OK;
}

Status guest_finish(Context *ecdsa, uint8_t *result)
{
    digits_write(digits_write(result, SCALAR_BYTES, ecdsa->public_x), SCALAR_BYTES, ecdsa->public_y);
    return STATUS_OK;
}

#elif defined(SIGN)

static void read_operands(Context *ecdsa, const Parameters *parameters)
{
    read_scalar(ecdsa->nonce, read_scalar(ecdsa->secret, parameters->key.data));
    read_scalar(ecdsa->digest, parameters->extra.data);
}

/* ECSP-DSA: r is the x of k G, and s = (digest + d r) / k. */
Status guest_operate(Context *ecdsa, UNUSED const Parameters *parameters)
{
    Scalar inverse;
    Point point;

    if (!in_range(ecdsa->nonce))
        return STATUS_BAD_PARAMETER;
    multiple_of_base(&ecdsa->field, &point, &ecdsa->table, ecdsa->nonce);
    x_modulo_order(ecdsa, ecdsa->r, &point);
    digits_invert(inverse, ecdsa->nonce, curve_order, SCALAR_DIGITS, ecdsa->scratch);
    multiply(ecdsa, ecdsa->s, ecdsa->secret, ecdsa->r);
    digits_add(ecdsa->s, ecdsa->s, ecdsa->digest, SCALAR_DIGITS);
    multiply(ecdsa, ecdsa->s, ecdsa->s, inverse);
    return in_range(ecdsa->r) && in_range(ecdsa->s) ? STATUS_OK : STATUS_FAILED;
}

Status guest_finish(Context *ecdsa, uint8_t *result)
{
    digits_write(digits_write(result, SCALAR_BYTES, ecdsa->r), SCALAR_BYTES, ecdsa->s);
    return STATUS_OK;
}

#elif defined(VERIFY)

static void read_operands(Context *ecdsa, const Parameters *parameters)
{
    const uint8_t *bytes = read_scalar(ecdsa->digest, parameters->extra.data);

    bytes = read_scalar(ecdsa->public_y, read_scalar(ecdsa->public_x, bytes));
    read_scalar(ecdsa->s, read_scalar(ecdsa->r, bytes));
}

/* ECVP-DSA: recomputes r as the x of (digest / s) G + (r / s) Q. */
Status guest_operate(Context *ecdsa, UNUSED const Parameters *parameters)
{
    Scalar of_base, of_public;
    Point public, sum;

    digits_clear(ecdsa->recomputed_r, SCALAR_DIGITS);
    if (!in_range(ecdsa->r) || !in_range(ecdsa->s))
        return STATUS_OK;
    digits_invert(of_public, ecdsa->s, curve_order, SCALAR_DIGITS, ecdsa->scratch);
    multiply(ecdsa, of_base, of_public, ecdsa->digest);
    multiply(ecdsa, of_public, of_public, ecdsa->r);
    point_from_plain(&ecdsa->field, &public, ecdsa->public_x, ecdsa->public_y);
    multiples_sum(&ecdsa->field, &sum, &ecdsa->table, of_base, &public, of_public);
    if (!point_is_infinity(&sum))
        x_modulo_order(ecdsa, ecdsa->recomputed_r, &sum);
    return STATUS_OK;
}

Status guest_finish(Context *ecdsa, uint8_t *result)
{
    result = digits_write(result, SCALAR_BYTES, ecdsa->recomputed_r);
    *result = in_range(ecdsa->r) && digits_compare(ecdsa->recomputed_r, ecdsa->r, SCALAR_DIGITS) == 0;
    return STATUS_OK;
}

#endif

/* The table depends on the curve alone, so it is built once, outside the timer. */
Status guest_prepare(Context *ecdsa, const Parameters *parameters)
{
    int optimise = parameters->option[OPTION_OPTIMISE];

    field_start(&ecdsa->field, optimise == OPTIMISE_ALL || optimise == OPTIMISE_KARATSUBA);
    point_from_plain(&ecdsa->field, &ecdsa->table.point[0], curve_base_x, curve_base_y);
    if (!ecdsa->table.filled && (optimise == OPTIMISE_ALL || optimise == OPTIMISE_BRICKELL))
        multiples_fill(&ecdsa->field, &ecdsa->table);
    read_operands(ecdsa, parameters);
    return STATUS_OK;
}
