/* One unpacked form of a number, on which float, double and long double all compute. It keeps
 * enough of an exact result for a correct rounding to any of them. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* In order of magnitude. */
enum Kind { ZERO, FINITE, INFINITE, NOT_A_NUMBER };

/* If FINITE, it is significand * 2^(exponent - 63), and the significand's top bit is set. */
typedef struct {
    union {
        uint64_t significand;
        struct {
            uint32_t high, low;
        };
    };
    /* The next 32 bits. The last of them is set if any later one is. */
    uint32_t below;
    int32_t exponent;
    uint8_t kind;
    bool negative;
} Real;

enum { UNORDERED = 2 };

/* Makes a number from any significand, which may be zero. */
void __real_set(Real *x, bool negative, uint64_t significand, int32_t exponent);
/* Leaves an integer of `precision` bits in the significand, or of fewer at the least exponent. It
 * rounds to nearest, and a tie to even. */
void __real_round(Real *x, int precision, int32_t least_exponent);
/* The magnitude without its fraction, or the largest if that is too large. */
uint64_t __real_truncate(const Real *x);

/* These leave their result in `x`, and may spoil `y`. */
void __real_add(Real *x, Real *y);
void __real_multiply(Real *x, const Real *y);
void __real_divide(Real *x, const Real *y, int precision);
void __real_root(Real *x, int precision);
/* -1, 0, 1 or UNORDERED. */
int __real_compare(const Real *x, const Real *y);

void __unpack_sf(Real *x, float value);
void __unpack_df(Real *x, double value);
void __unpack_xf(Real *x, long double value);
float __pack_sf(Real *x);
double __pack_df(Real *x);
long double __pack_xf(Real *x);
