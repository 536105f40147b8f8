/* The bits of float, double and long double, and the conversions between them. */
#include <float.h>

#include "real.h"

typedef union {
    float value;
    uint32_t bits;
} Single;

typedef union {
    double value;
    uint64_t bits;
} Double;

/* The 68881's format. Its leading bit is stored, and a biased exponent of 0 is like any other. */
typedef union {
    long double value;
    struct {
        uint16_t sign_and_exponent, unused;
        uint64_t significand;
    };
} Extended;

enum { EXTENDED_BIAS = 0x3FFF, EXTENDED_SPECIAL = 0x7FFF };
#define LEADING_BIT (UINT64_C(1) << 63)

/* `fraction` starts below the leading bit. The largest biased exponent is twice the bias, plus 1. */
static inline void unpack_ieee(Real *x, bool negative, int16_t biased, uint64_t fraction, int16_t bias)
{
    __real_set(x, negative, biased ? fraction | LEADING_BIT : fraction, (biased ? biased : 1) - bias);
    if (biased > 2 * bias)
        x->kind = fraction ? NOT_A_NUMBER : INFINITE;
}

/* Without the sign. A significand's leading bit, and any carry of its rounding, add to the exponent. */
static inline __attribute__((always_inline)) uint64_t pack_ieee(Real *x, int precision, int16_t bias)
{
    uint64_t infinity = (uint64_t)(2 * bias + 1) << (precision - 1);

    if (x->kind == ZERO)
        return 0;
    if (x->kind == NOT_A_NUMBER)
        return infinity | UINT64_C(1) << (precision - 2);
    if (x->kind == INFINITE || x->exponent > bias)
        return infinity;
    __real_round(x, precision, 1 - bias);
    return ((uint64_t)(x->exponent + bias - 1) << (precision - 1)) + x->significand;
}

void __unpack_sf(Real *x, float value)
{
    uint32_t bits = (Single){value}.bits;
    unpack_ieee(x, bits >> 31, bits >> 23 & 0xFF, (uint64_t)(bits << 8 & INT32_MAX) << 32, FLT_MAX_EXP - 1);
}

void __unpack_df(Real *x, double value)
{
    uint64_t bits = (Double){value}.bits;
    unpack_ieee(x, bits >> 63, bits >> 52 & 0x7FF, bits << 11 & INT64_MAX, DBL_MAX_EXP - 1);
}

void __unpack_xf(Real *x, long double value)
{
    Extended parts = {value};
    int32_t biased = parts.sign_and_exponent & EXTENDED_SPECIAL;

    __real_set(x, parts.sign_and_exponent >> 15, parts.significand, biased - EXTENDED_BIAS);
    if (biased == EXTENDED_SPECIAL)
        x->kind = parts.significand << 1 ? NOT_A_NUMBER : INFINITE;
}

float __pack_sf(Real *x)
{
    return (Single){.bits = (uint32_t)x->negative << 31 | pack_ieee(x, FLT_MANT_DIG, FLT_MAX_EXP - 1)}.value;
}

double __pack_df(Real *x)
{
    return (Double){.bits = (uint64_t)x->negative << 63 | pack_ieee(x, DBL_MANT_DIG, DBL_MAX_EXP - 1)}.value;
}

long double __pack_xf(Real *x)
{
    Extended parts = {.sign_and_exponent = (uint16_t)x->negative << 15};

    if (x->kind == FINITE)
        __real_round(x, LDBL_MANT_DIG, -EXTENDED_BIAS);
    if (x->kind == FINITE && x->exponent <= EXTENDED_BIAS) {
        parts.sign_and_exponent |= x->exponent + EXTENDED_BIAS;
        parts.significand = x->significand;
    } else if (x->kind != ZERO) {
        parts.sign_and_exponent |= EXTENDED_SPECIAL;
        parts.significand = x->kind == NOT_A_NUMBER ? UINT64_MAX : 0;
    }
    return parts.value;
}

#define CONVERSION(how, from_type, from, to_type, to) \
    to_type __##how##from##to##2(from_type value)     \
    {                                                 \
        Real x;                                       \
        __unpack_##from(&x, value);                   \
        return __pack_##to(&x);                       \
    }

CONVERSION(extend, float, sf, double, df)
CONVERSION(extend, float, sf, long double, xf)
CONVERSION(extend, double, df, long double, xf)
CONVERSION(trunc, double, df, float, sf)
CONVERSION(trunc, long double, xf, float, sf)
CONVERSION(trunc, long double, xf, double, df)
