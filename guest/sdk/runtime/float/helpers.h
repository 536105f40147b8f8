/* GCC's helpers for one type. The including file defines TYPE, its PRECISION in bits, and the names:
 * MODE(before, after) has GCC's two letters for the type in the middle, and COMPLEX those for a pair. */
#include <float.h>

#include "real.h"

#define UNPACK MODE(__unpack_, )
#define PACK MODE(__pack_, )

#define BINARY(name, statements)           \
    TYPE MODE(__##name, 3)(TYPE a, TYPE b) \
    {                                      \
        Real x, y;                         \
        UNPACK(&x, a);                     \
        UNPACK(&y, b);                     \
        statements;                        \
        return PACK(&x);                   \
    }

BINARY(add, __real_add(&x, &y))
BINARY(sub, y.negative ^= true; __real_add(&x, &y))
BINARY(mul, __real_multiply(&x, &y))
BINARY(div, __real_divide(&x, &y, PRECISION))

TYPE MODE(__neg, 2)(TYPE a)
{
    return -a;
}

TYPE SQUARE_ROOT(TYPE a)
{
    Real x;
    UNPACK(&x, a);
    __real_root(&x, PRECISION);
    return PACK(&x);
}

/* GCC compares this long with zero. `unordered` is what makes its test fail for a NaN. */
static long compare(TYPE a, TYPE b, long unordered)
{
    Real x, y;
    UNPACK(&x, a);
    UNPACK(&y, b);
    int order = __real_compare(&x, &y);
    return order == UNORDERED ? unordered : order;
}

long MODE(__cmp, 2)(TYPE a, TYPE b) { return compare(a, b, 1); }
long MODE(__eq, 2)(TYPE a, TYPE b) { return compare(a, b, 1); }
long MODE(__ne, 2)(TYPE a, TYPE b) { return compare(a, b, 1); }
long MODE(__lt, 2)(TYPE a, TYPE b) { return compare(a, b, 1); }
long MODE(__le, 2)(TYPE a, TYPE b) { return compare(a, b, 1); }
long MODE(__gt, 2)(TYPE a, TYPE b) { return compare(a, b, -1); }
long MODE(__ge, 2)(TYPE a, TYPE b) { return compare(a, b, -1); }
long MODE(__unord, 2)(TYPE a, TYPE b) { return compare(a, b, UNORDERED) == UNORDERED; }

static TYPE from_integer(bool negative, uint64_t bits)
{
    Real x;
    __real_set(&x, negative, negative ? -bits : bits, 63);
    return PACK(&x);
}

TYPE MODE(__floatsi, )(int32_t n) { return from_integer(n < 0, n); }
TYPE MODE(__floatdi, )(int64_t n) { return from_integer(n < 0, n); }
TYPE MODE(__floatunsi, )(uint32_t n) { return from_integer(false, n); }
TYPE MODE(__floatundi, )(uint64_t n) { return from_integer(false, n); }

/* C leaves a result out of range undefined. Here it is the nearest one in range. */
static uint64_t to_integer(TYPE a, uint64_t largest, bool is_signed)
{
    Real x;
    UNPACK(&x, a);
    uint64_t magnitude = __real_truncate(&x), limit = !x.negative ? largest : is_signed ? largest + 1 : 0;
    magnitude = magnitude < limit ? magnitude : limit;
    return x.negative ? -magnitude : magnitude;
}

int32_t MODE(__fix, si)(TYPE a) { return to_integer(a, INT32_MAX, true); }
int64_t MODE(__fix, di)(TYPE a) { return to_integer(a, INT64_MAX, true); }
uint32_t MODE(__fixuns, si)(TYPE a) { return to_integer(a, UINT32_MAX, false); }
uint64_t MODE(__fixuns, di)(TYPE a) { return to_integer(a, UINT64_MAX, false); }

TYPE MODE(__powi, 2)(TYPE base, int32_t power)
{
    TYPE result = 1;
    for (uint32_t bits = power < 0 ? -(uint32_t)power : (uint32_t)power; bits > 0; bits >>= 1, base *= base) {
        if (bits & 1)
            result *= base;
    }
    return power < 0 ? 1 / result : result;
}

/* (a + bi) and (c + di). Neither recovers an infinity from a NaN, as C's optional annex G would. */
_Complex TYPE COMPLEX(__mul, 3)(TYPE a, TYPE b, TYPE c, TYPE d)
{
    return __builtin_complex(a * c - b * d, a * d + b * c);
}

_Complex TYPE COMPLEX(__div, 3)(TYPE a, TYPE b, TYPE c, TYPE d)
{
    /* Smith's method, which never squares the divisor. */
    if ((c < 0 ? -c : c) < (d < 0 ? -d : d))
        return COMPLEX(__div, 3)(b, -a, d, -c);
    TYPE ratio = d / c, scale = c + d * ratio;
    return __builtin_complex((a + b * ratio) / scale, (b - a * ratio) / scale);
}
