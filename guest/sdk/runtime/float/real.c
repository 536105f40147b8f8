#include "real.h"

#define TOP_BIT UINT32_C(0x80000000)

static void shift_right(Real *x, uint32_t count)
{
    uint32_t high = x->high, low = x->low, below = x->below;

    for (count = count > 96 ? 96 : count; count >= 32; count -= 32) {
        below = low | (below != 0);
        low = high;
        high = 0;
    }
    if (count > 0) {
        uint32_t back = 32 - count;
        below = low << back | below >> count | (below << back != 0);
        low = high << back | low >> count;
        high >>= count;
    }
    x->high = high, x->low = low, x->below = below;
}

static void normalise(Real *x)
{
    uint32_t high = x->high, low = x->low, below = x->below;
    int32_t exponent = x->exponent;

    if ((high | low | below) == 0) {
        x->kind = ZERO;
        return;
    }
    for (; high >> 16 == 0; exponent -= 16) {
        high = high << 16 | low >> 16;
        low = low << 16 | below >> 16;
        below <<= 16;
    }
    for (; high < TOP_BIT; exponent--)
        __asm__("add.l %2,%2\n\taddx.l %1,%1\n\taddx.l %0,%0" : "+d"(high), "+d"(low), "+d"(below) : : "cc");
    x->high = high, x->low = low, x->below = below, x->exponent = exponent;
    x->kind = FINITE;
}

void __real_set(Real *x, bool negative, uint64_t significand, int32_t exponent)
{
    x->significand = significand, x->below = 0, x->exponent = exponent, x->negative = negative;
    normalise(x);
}

void __real_round(Real *x, int precision, int32_t least_exponent)
{
    uint32_t dropped = 64 - precision;

    if (x->exponent < least_exponent) {
        dropped += least_exponent - x->exponent;
        x->exponent = least_exponent;
    }
    shift_right(x, dropped);
    if ((x->below | (x->low & 1)) > TOP_BIT && ++x->significand == 0) {
        x->high = TOP_BIT;
        x->exponent++;
    }
}

uint64_t __real_truncate(const Real *x)
{
    if (x->kind == ZERO || (x->kind == FINITE && x->exponent < 0))
        return 0;
    return x->kind == FINITE && x->exponent < 64 ? x->significand >> (63 - x->exponent) : UINT64_MAX;
}

static int compare_magnitudes(const Real *x, const Real *y)
{
    if (x->kind != FINITE || y->kind != FINITE)
        return (x->kind > y->kind) - (x->kind < y->kind);
    if (x->exponent != y->exponent)
        return x->exponent > y->exponent ? 1 : -1;
    return (x->significand > y->significand) - (x->significand < y->significand);
}

int __real_compare(const Real *x, const Real *y)
{
    if (x->kind == NOT_A_NUMBER || y->kind == NOT_A_NUMBER)
        return UNORDERED;
    if (x->kind == ZERO && y->kind == ZERO)
        return 0;
    int order = x->negative == y->negative ? compare_magnitudes(x, y) : 1;
    return x->negative ? -order : order;
}

static void make_invalid(Real *x)
{
    x->kind = NOT_A_NUMBER;
    x->negative = false;
}

void __real_add(Real *x, Real *y)
{
    bool subtracts = x->negative != y->negative;
    int order = compare_magnitudes(x, y);

    if (subtracts && order == 0) {
        x->kind = x->kind <= FINITE ? ZERO : NOT_A_NUMBER;
        x->negative = false;
        return;
    }
    if (order < 0) {
        Real larger = *y;
        *y = *x;
        *x = larger;
    }
    if (x->kind != FINITE || y->kind == ZERO)
        return;

    shift_right(y, x->exponent - y->exponent);
    if (subtracts) {
        x->below = -y->below;
        x->significand -= y->significand + (y->below != 0);
        normalise(x);
        return;
    }
    x->below = y->below;
    x->significand += y->significand;
    if (x->significand < y->significand) {
        shift_right(x, 1);
        x->high |= TOP_BIT;
        x->exponent++;
    }
}

void __real_multiply(Real *x, const Real *y)
{
    x->negative ^= y->negative;
    if (x->kind != FINITE || y->kind != FINITE) {
        uint8_t least = x->kind < y->kind ? x->kind : y->kind, most = x->kind + y->kind - least;
        x->kind = most == FINITE ? ZERO : most;
        if (least == ZERO && most == INFINITE)
            make_invalid(x);
        return;
    }

    uint64_t product = (uint64_t)x->high * y->high;
    if (x->low | y->low) {
        uint64_t least = (uint64_t)x->low * y->low;
        uint64_t first = (uint64_t)x->high * y->low + (least >> 32);
        uint64_t second = (uint64_t)x->low * y->high + (uint32_t)first;
        product += (first >> 32) + (second >> 32);
        x->below = (uint32_t)second | ((uint32_t)least != 0);
    }
    x->significand = product;
    x->exponent += y->exponent + 1;
    normalise(x);
}

void __real_divide(Real *x, const Real *y, int precision)
{
    x->negative ^= y->negative;
    if (x->kind != FINITE || y->kind != FINITE) {
        if (x->kind == y->kind || x->kind == NOT_A_NUMBER || y->kind == NOT_A_NUMBER)
            make_invalid(x);
        else
            x->kind = x->kind > y->kind ? INFINITE : ZERO;
        return;
    }

    /* Long division, 32 bits at a time. The first bit may be zero, and one more decides the rounding. */
    uint64_t rest = x->significand, divisor = y->significand;
    uint32_t parts[3];
    int left = precision + 2;
    bool overflowed = false;
    for (int part = 0; part < 3; part++) {
        uint32_t bits = 0;
        for (uint32_t bit = TOP_BIT; bit != 0 && left > 0; bit >>= 1, left--) {
            if (overflowed || rest >= divisor) {
                rest -= divisor;
                bits |= bit;
            }
            overflowed = (int64_t)rest < 0;
            rest += rest;
        }
        parts[part] = bits;
    }
    x->high = parts[0], x->low = parts[1], x->below = parts[2] | (overflowed || rest != 0);
    x->exponent -= y->exponent;
    normalise(x);
}

void __real_root(Real *x, int precision)
{
    if (x->negative && x->kind != ZERO)
        make_invalid(x);
    if (x->kind != FINITE)
        return;

    /* Digit by digit: each bit of the root takes two of the radicand, which lies in [1, 4). */
    if (x->exponent % 2 == 0)
        shift_right(x, 1);
    x->exponent >>= 1;
    uint64_t digits = x->significand, root = 0, rest = 0;
    /* What lies above the 64 bits of `root` and `rest`. */
    uint8_t root_top = 0, rest_top = 0;
    for (int bit = 0; bit <= precision; bit++) {
        rest_top = rest_top << 2 | rest >> 62;
        rest = rest << 2 | digits >> 62;
        digits = digits << 2 | x->below >> 30;
        x->below = 0;

        uint8_t trial_top = root >> 62;
        uint64_t trial = root << 2 | 1;
        root_top = root >> 63;
        root += root;
        if (rest_top != trial_top ? rest_top > trial_top : rest >= trial) {
            rest_top -= trial_top + (rest < trial);
            rest -= trial;
            root++;
        }
    }
    x->below = (uint32_t)root << 31 | (rest_top != 0 || rest != 0 || digits != 0);
    x->significand = root >> 1 | (uint64_t)root_top << 63;
    x->exponent += 64 - precision;
    normalise(x);
}
