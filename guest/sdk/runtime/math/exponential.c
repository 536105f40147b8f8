/* Exponentials, logarithms and powers, by series in long double. Its 11 spare bits absorb their errors. */
#include <stdbool.h>

#include "narrow.h"

/* ln 2 as a sum, whose first part times any exponent is exact. */
#define LN_2_HIGH 0x1.62e42fefa3p-1L
#define LN_2_LOW 0x1.3de6af278ece600fcbp-42L
#define LN_10 2.30258509299404568401799145468436421L

/* Past this, every exponential has overflowed or vanished. */
#define LIMIT 20000

/* e^x - 1, for |x| up to 1/2. */
static long double small_expm1(long double x)
{
    long double sum = 0;
    for (int n = 17; n > 0; n--)
        sum = (1 + sum) * x / n;
    return sum;
}

/* ln(1 + x), for x from -0.3 to 0.42: twice the inverse tanh of x / (2 + x). */
static long double small_log1p(long double x)
{
    long double ratio = x / (2 + x), square = ratio * ratio, sum = 0;
    for (int n = 27; n > 1; n -= 2)
        sum = (sum + 2.0L / n) * square;
    return x - ratio * (x - sum);
}

/* For a finite x above zero, returns ln m, where x = m * 2^power and m is near 1. */
static long double split_log(long double x, int *power)
{
    long double m = frexpl(x, power);
    if (m < M_SQRT1_2) {
        m *= 2;
        --*power;
    }
    return small_log1p(m - 1);
}

/* ln x / ln b, given the logarithms of e and of 2 to that base. */
static long double logarithm(long double x, long double of_e, long double of_2)
{
    if (!(x > 0) || isinf(x))
        return x == 0 ? -INFINITY : x < 0 ? NAN : x;
    int power;
    long double rest = split_log(x, &power);
    return power * of_2 + rest * of_e;
}

long double logl(long double x) { return logarithm(x, 1, LN_2); }
long double log2l(long double x) { return logarithm(x, 1 / LN_2, 1); }
long double log10l(long double x) { return logarithm(x, 1 / LN_10, LN_2 / LN_10); }
long double log1pl(long double x) { return x == 0 ? x : fabsl(x) < 0.25L ? small_log1p(x) : logl(1 + x); }

long double expl(long double x)
{
    if (!(fabsl(x) < LIMIT))
        return x < 0 ? 0 : x * INFINITY;
    int power = lrintl(x / LN_2);
    return ldexpl(1 + small_expm1(x - power * LN_2_HIGH - power * LN_2_LOW), power);
}

/* 2^(large + small), without rounding the sum. */
static long double exp2_of_sum(long double large, long double small)
{
    long double sum = large + small;
    if (!(fabsl(sum) < LIMIT))
        return sum < 0 ? 0 : sum * INFINITY;
    int power = lrintl(sum);
    return ldexpl(1 + small_expm1((large - power + small) * LN_2), power);
}

long double exp2l(long double x) { return exp2_of_sum(x, 0); }
long double expm1l(long double x) { return fabsl(x) < 0.5L ? small_expm1(x) : expl(x) - 1; }

long double powl(long double x, long double y)
{
    if (y == 0 || x == 1 || (x == -1 && isinf(y)))
        return 1;
    if (isnan(x) || isnan(y))
        return NAN;
    bool is_whole = truncl(y) == y, is_odd = is_whole && truncl(y / 2) != y / 2;
    long double base = fabsl(x), result;

    if (base == 0 || isinf(base) || isinf(y)) {
        result = (base > 1) == (y > 0) ? INFINITY : 0;
    } else if (x < 0 && !is_whole) {
        return NAN;
    } else if (is_whole && fabsl(y) <= 64) {
        /* Exact whenever the result can be. */
        result = __builtin_powil(base, y);
    } else {
        int power;
        long double rest = split_log(base, &power) / LN_2;
        result = exp2_of_sum(y * power, y * rest);
    }
    return is_odd ? copysignl(result, x) : result;
}

long double cbrtl(long double x)
{
    if (x == 0 || !isfinite(x))
        return x;
    long double root = copysignl(exp2l(log2l(fabsl(x)) / 3), x);
    return root - (root - x / (root * root)) / 3;
}

long double hypotl(long double x, long double y)
{
    if (isinf(x) || isinf(y))
        return INFINITY;
    int power;
    frexpl(fmaxl(fabsl(x), fabsl(y)), &power);
    x = ldexpl(x, -power), y = ldexpl(y, -power);
    return ldexpl(sqrtl(x * x + y * y), power);
}

long double sinhl(long double x) { return x == 0 ? x : (expm1l(x) - expm1l(-x)) / 2; }
long double coshl(long double x) { return (expl(x) + expl(-x)) / 2; }

long double tanhl(long double x)
{
    long double less_one = expm1l(-2 * fabsl(x));
    return copysignl(less_one / (less_one + 2), x);
}

NARROW_UNARY(log)
NARROW_UNARY(log2)
NARROW_UNARY(log10)
NARROW_UNARY(log1p)
NARROW_UNARY(exp)
NARROW_UNARY(exp2)
NARROW_UNARY(expm1)
NARROW_UNARY(cbrt)
NARROW_UNARY(sinh)
NARROW_UNARY(cosh)
NARROW_UNARY(tanh)
NARROW_BINARY(pow)
NARROW_BINARY(hypot)
