/* Potlapally et al.'s five modular multipliers (section IV-D), in the order of their numbers. */
#ifndef MULTIPLIER_H
#define MULTIPLIER_H

#include "cache.h"
#include "rsa_key.h"

typedef enum { MONTGOMERY, SEPARATE, INTERLEAVED, NORMALISING, BINARY } Method;

/* A multiplier's working space, which several may share. */
typedef struct {
    Digit sum[2 * RSA_MAX_DIGITS + 1];
    Digit quotient[2 * RSA_MAX_DIGITS];
    Digit scratch[KARATSUBA_SCRATCH(RSA_MAX_DIGITS)];
} Workspace;

typedef struct {
    Method method;
    int length; /* of the modulus, in digits */
    int radix;  /* the bits that one step of a reduction clears: at most the modulus's */
    int chunk;  /* the digits that hold as many */
    const Digit *modulus;
    Cache *cache; /* the intra-MM cache, or null */
    Workspace *work;
    Digit factor[RSA_MAX_DIGITS]; /* -1 / modulus, modulo 2^radix */
    Digit one[RSA_MAX_DIGITS];    /* in the multiplier's own form */
} Multiplier;

/* `length` and `radix` are powers of two. */
void multiplier_choose(Multiplier *multiplier, Method method, int length, int radix);

/* Opens a cache whose entries suit the multiplier. */
bool multiplier_open_cache(const Multiplier *multiplier, Cache *cache, unsigned entries);

/* Computes the constants of an odd modulus. */
void multiplier_start(Multiplier *multiplier, const Digit *modulus, Workspace *work, Cache *cache);

/* The paper's pre-processing and post-processing of a residue, in place. */
void multiplier_enter(const Multiplier *multiplier, Digit *x);
void multiplier_leave(const Multiplier *multiplier, Digit *x);

/* Multiplies `x` by `y`, which may be the same array. */
void multiplier_apply(const Multiplier *multiplier, Digit *x, const Digit *y);

#endif
