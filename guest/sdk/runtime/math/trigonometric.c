/* Circular functions and their inverses, by series in long double. */
#include "../float/real.h"
#include "narrow.h"

/* The binary fraction of 2 / pi, which is enough for any double, after 96 zeros. */
static const uint32_t TWO_OVER_PI[] = {
    0x00000000, 0x00000000, 0x00000000, 0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599,
    0x3C439041, 0xFE5163AB, 0xDEBBC561, 0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C, 0xFE1DEB1C,
    0xB129A73E, 0xE88235F5, 0x2EBB4484, 0xE99C7026, 0xB45F7E41, 0x3991D639, 0x835339F4, 0x9C845F8B,
    0xBDF9283B, 0x1FF897FF, 0xDE05980F, 0xEF2F118B, 0x5A0A6D1F, 0x6D367ECF, 0x27CB09B7, 0x4F463F66,
    0x9E5FEA2D, 0x7527BAC7, 0xEBE5F17B, 0x3D0739F7, 0x8A5292EA, 0x6BFB5FB1, 0x1F8D5D08,
};

enum { WINDOW = 6, LARGEST_EXPONENT = 1023 };

/* Returns what is left of `angle`, from -pi/4 to pi/4, after so many right angles modulo 4.
 * It multiplies by those bits of 2 / pi that matter at the angle's size, as Payne and Hanek do. */
static long double reduce(long double angle, unsigned *right_angles)
{
    Real x;
    __unpack_xf(&x, angle);
    *right_angles = 0;
    if (x.kind == ZERO || (x.kind == FINITE && x.exponent < -1))
        return angle;
    if (x.kind != FINITE || x.exponent > LARGEST_EXPONENT)
        return NAN;

    /* The window starts so that the product's top two bits count right angles. */
    unsigned start = x.exponent + 31;
    uint32_t product[WINDOW];
    uint64_t low_carry = 0, high_carry = 0;
    for (unsigned i = WINDOW; i-- > 0;) {
        const uint32_t *pair = &TWO_OVER_PI[start / 32 + i];
        uint32_t factor = ((uint64_t)pair[0] << 32 | pair[1]) >> (32 - start % 32);
        low_carry += (uint64_t)factor * x.low + (uint32_t)high_carry;
        high_carry = (high_carry >> 32) + (uint64_t)factor * x.high;
        product[i] = low_carry;
        low_carry >>= 32;
    }

    uint32_t turned = product[0] + (UINT32_C(1) << 29);
    long double rest = (int32_t)(product[0] << 2) >> 2;
    for (unsigned i = 1; i < WINDOW - 1; i++)
        rest = rest * 0x1p32L + product[i];
    *right_angles = x.negative ? -(turned >> 30) : turned >> 30;
    return rest * (x.negative ? -PI : PI) * 0x1p-159L;
}

/* The sine of x and so many right angles. */
static long double turned_sine(long double x, unsigned right_angles)
{
    long double square = x * x, sum = 1;
    for (int n = right_angles % 2 ? 20 : 21; n > 1; n -= 2)
        sum = 1 - sum * square / (n * (n - 1));
    sum = right_angles % 2 ? sum : sum * x;
    return right_angles & 2 ? -sum : sum;
}

long double sinl(long double angle)
{
    unsigned right_angles;
    long double x = reduce(angle, &right_angles);
    return turned_sine(x, right_angles);
}

long double cosl(long double angle)
{
    unsigned right_angles;
    long double x = reduce(angle, &right_angles);
    return turned_sine(x, right_angles + 1);
}

long double tanl(long double angle) { return sinl(angle) / cosl(angle); }

long double atanl(long double x)
{
    if (fabsl(x) > 1)
        return copysignl(PI / 2, x) - atanl(1 / x);
    /* Halving the angle twice makes the series short. */
    for (int i = 0; i < 2; i++)
        x /= 1 + sqrtl(1 + x * x);
    long double square = x * x, sum = 0;
    for (int n = 29; n > 0; n -= 2)
        sum = 1.0L / n - sum * square;
    return 4 * x * sum;
}

long double atan2l(long double y, long double x)
{
    if (isnan(x) || isnan(y))
        return NAN;
    long double angle = y == 0 ? 0 : isinf(x) && isinf(y) ? PI / 4 : atanl(fabsl(y / x));
    return copysignl(signbit(x) ? PI - angle : angle, y);
}

long double asinl(long double x) { return atan2l(x, sqrtl((1 - x) * (1 + x))); }
long double acosl(long double x) { return atan2l(sqrtl((1 - x) * (1 + x)), x); }

NARROW_UNARY(sin)
NARROW_UNARY(cos)
NARROW_UNARY(tan)
NARROW_UNARY(asin)
NARROW_UNARY(acos)
NARROW_UNARY(atan)
NARROW_BINARY(atan2)
