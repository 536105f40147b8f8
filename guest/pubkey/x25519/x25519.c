/* X25519 (RFC 7748). The key is the scalar, and `extra` is the peer's u.
 *
 * Nothing in this file takes a time that depends on a secret. A bit of the scalar only chooses which
 * point is read, which costs the same either way on a CPU without a cache. */
#include "pubkey/x25519/field.h"
#include <guest.h>
#include <string.h>

#ifdef CONSTANT_TIME
#include "block/pinned_table.h"
#define STACK_BYTES 1536
#else
#define STACK_BYTES 960
#endif

enum { BYTES = 32, TOP_BIT = 254, COFACTOR_BITS = 3 };

struct Context {
    Field field;
#ifdef CONSTANT_TIME
    PinnedTable pinned[FIELD_TABLES];
#endif
    uint8_t result[BYTES];
};

GUEST_NEEDS(sizeof(Context), STACK_BYTES);

#define NOT_INLINED static __attribute__((noinline))

/* A point (x : z) as the formulas give it, and as they take it. */
typedef struct {
    Product x, z;
} Projective;

typedef struct {
    Element sum, difference;
} Point;

INLINE void to_point(Point *point, const Projective *from)
{
    field_add(&point->sum, &from->x, &from->z);
    field_subtract(&point->difference, &from->x, &from->z);
}

NOT_INLINED void double_point(const Field *field, Projective *twice, const Point *point)
{
    Product aa, bb;
    Element left, right;

    field_square(field, &aa, &point->sum);
    field_square(field, &bb, &point->difference);
    field_carry(&left, &aa);
    field_carry(&right, &bb);
    field_multiply(field, &twice->x, &left, &right);
    field_subtract(&left, &aa, &bb);
    field_add_a24(&right, &bb, &left);
    field_multiply(field, &twice->z, &left, &right);
}

/* The difference of the two points is at `u`. Their order does not matter. */
NOT_INLINED void add_points(const Field *field, Projective *sum, const Point points[2], const Element *u)
{
    Point crossed;

    field_multiply(field, &sum->x, &points[0].sum, &points[1].difference);
    field_multiply(field, &sum->z, &points[0].difference, &points[1].sum);
    to_point(&crossed, sum);
    field_square(field, &sum->x, &crossed.sum);
    field_square(field, &sum->z, &crossed.difference);
    field_carry(&crossed.difference, &sum->z);
    field_multiply(field, &sum->z, &crossed.difference, u);
}

/* By the lowest bit of `which`. The mask is hidden, or GCC might branch, or use Scc or MULU. */
INLINE const Point *choose(const Point points[2], unsigned which)
{
    __asm__("" : "+d"(which));
    unsigned mask = -(which & 1);
    __asm__("" : "+d"(mask));
    return (const Point *)((const uint8_t *)points + (mask & sizeof(Point)));
}

/* Montgomery's ladder, from the point at `result`, whose z is 1. The two points are k and k + 1
 * times that, where k is the scalar's bits so far. The one that was last doubled comes first.
 *
 * Clamping sets the top bit and clears the lowest three, so those need no addition. */
static void multiply_point(const Field *field, Projective *result, const uint8_t *scalar)
{
    Point points[2];
    Projective sum;
    Element u;
    unsigned previous = 1;

    field_carry(&u, &result->x);
    to_point(&points[1], result);
    double_point(field, result, &points[1]);
    to_point(&points[0], result);

    for (unsigned place = TOP_BIT - 1; place >= COFACTOR_BITS; place--) {
        unsigned bit = scalar[place / 8] >> place % 8;

        add_points(field, &sum, points, &u);
        double_point(field, result, choose(points, bit ^ previous));
        to_point(&points[0], result);
        to_point(&points[1], &sum);
        previous = bit;
    }

    double_point(field, result, choose(points, previous));
    for (unsigned place = 1; place < COFACTOR_BITS; place++) {
        to_point(&points[0], result);
        double_point(field, result, &points[0]);
    }
}

NOT_INLINED void decode(Projective *point, const uint8_t *bytes)
{
    static const Number one = {{1}};
    Number u;

    for (unsigned i = 0; i < NUMBER_LONGS; i++)
        u.longs[i] = load32_le(bytes + 4 * i);
    u.longs[NUMBER_LONGS - 1] &= 0x7FFFFFFF;
    field_unpack(&point->x, &u);
    field_unpack(&point->z, &one);
}

NOT_INLINED void encode(uint8_t *bytes, const Projective *point)
{
    Element element;
    Number x, z, u;

    field_carry(&element, &point->x);
    field_pack(&x, &element);
    field_carry(&element, &point->z);
    field_pack(&z, &element);
    divide_numbers(&u, &x, &z);
    for (unsigned i = 0; i < NUMBER_LONGS; i++)
        store32_le(bytes + 4 * i, u.longs[i]);
}

Status guest_operate(Context *context, const Parameters *parameters)
{
    Projective point;

    decode(&point, parameters->extra.data);
    multiply_point(&context->field, &point, parameters->key.data);
    encode(context->result, &point);
    return STATUS_OK;
}

Status guest_finish(Context *context, uint8_t *result)
{
    memcpy(result, context->result, BYTES);
    return STATUS_OK;
}

#ifdef CONSTANT_TIME
Status guest_prepare(Context *context, const Parameters *parameters)
{
    for (unsigned i = 0; i < FIELD_TABLES; i++) {
        if (pin_table(&context->pinned[i], 1 + i, parameters) != STATUS_OK)
            return STATUS_FAILED;
        context->field.tables[i] = context->pinned[i].words;
    }
    return STATUS_OK;
}

Status guest_release(Context *context, const Parameters *parameters)
{
    (void)parameters;
    for (unsigned i = FIELD_TABLES; i-- > 0;)
        unpin_table(&context->pinned[i]);
    return STATUS_OK;
}
#endif
