/* The functions of math.h whose results need no approximation. */
#include "../float/real.h"
#include "narrow.h"

long double fabsl(long double x) { return __builtin_fabsl(x); }
long double copysignl(long double x, long double y) { return __builtin_copysignl(x, y); }
long double fmaxl(long double x, long double y) { return x >= y || isnan(y) ? x : y; }
long double fminl(long double x, long double y) { return x <= y || isnan(y) ? x : y; }

long double ldexpl(long double value, int power)
{
    /* Past this, every result has overflowed or vanished. */
    const int32_t limit = 40000, wanted = power;
    Real x;
    __unpack_xf(&x, value);
    x.exponent += wanted > limit ? limit : wanted < -limit ? -limit : wanted;
    return __pack_xf(&x);
}

long double scalbnl(long double value, int power) { return ldexpl(value, power); }

long double frexpl(long double value, int *power)
{
    Real x;
    __unpack_xf(&x, value);
    *power = x.kind == FINITE ? x.exponent + 1 : 0;
    x.exponent = -1;
    return __pack_xf(&x);
}

long double truncl(long double value)
{
    Real x;
    __unpack_xf(&x, value);
    if (x.kind == FINITE && x.exponent < 63)
        __real_set(&x, x.negative, __real_truncate(&x), 63);
    return __pack_xf(&x);
}

long double floorl(long double x)
{
    long double whole = truncl(x);
    return whole > x ? whole - 1 : whole;
}

long double ceill(long double x) { return -floorl(-x); }

long double roundl(long double x)
{
    long double whole = truncl(x);
    return fabsl(x - whole) >= 0.5L ? whole + copysignl(1, x) : whole;
}

long double rintl(long double x)
{
    /* A sum of this size has no bits for a fraction. */
    const long double large = 0x1p63L;
    return fabsl(x) < large ? copysignl(fabsl(x) + large - large, x) : x;
}

long double nearbyintl(long double x) { return rintl(x); }
long lrintl(long double x) { return rintl(x); }
long long llrintl(long double x) { return rintl(x); }
long lroundl(long double x) { return roundl(x); }
long long llroundl(long double x) { return roundl(x); }

long double modfl(long double x, long double *whole)
{
    *whole = truncl(x);
    return copysignl(x == *whole ? 0 : x - *whole, x);
}

long double fmodl(long double dividend, long double divisor)
{
    Real x, y;
    __unpack_xf(&x, dividend);
    __unpack_xf(&y, divisor);
    if (x.kind >= INFINITE || y.kind == ZERO || y.kind == NOT_A_NUMBER)
        return NAN;
    if (x.kind == ZERO || y.kind == INFINITE || x.exponent < y.exponent)
        return dividend;

    uint64_t rest = x.significand - (x.significand >= y.significand ? y.significand : 0);
    for (int32_t bits = x.exponent - y.exponent; bits > 0; bits--)
        rest = rest >= y.significand - rest ? rest + rest - y.significand : rest + rest;
    __real_set(&x, x.negative, rest, y.exponent);
    return __pack_xf(&x);
}

NARROW_UNARY(fabs)
NARROW_UNARY(trunc)
NARROW_UNARY(floor)
NARROW_UNARY(ceil)
NARROW_UNARY(round)
NARROW_UNARY(rint)
NARROW_UNARY(nearbyint)
NARROW_BINARY(copysign)
NARROW_BINARY(fmax)
NARROW_BINARY(fmin)
NARROW_BINARY(fmod)
NARROW_SCALING(ldexp)
NARROW_SCALING(scalbn)
NARROW_TO_INTEGER(long, lrint)
NARROW_TO_INTEGER(long, lround)
NARROW_TO_INTEGER(long long, llrint)
NARROW_TO_INTEGER(long long, llround)
NARROW(frexp, float, double, (float x, int *power), (double x, int *power), (x, power))

float modff(float x, float *whole)
{
    long double wide;
    float fraction = modfl(x, &wide);
    *whole = wide;
    return fraction;
}

double modf(double x, double *whole)
{
    long double wide;
    double fraction = modfl(x, &wide);
    *whole = wide;
    return fraction;
}
