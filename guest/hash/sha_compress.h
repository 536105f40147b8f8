/* The compression function of SHA-1, or with SHA_0 that of the 1993 standard, by the method of
 * FIPS 180-1, section 7: a schedule of 80 words, then a loop for each kind of step. */
#ifndef SHA_COMPRESS_H
#define SHA_COMPRESS_H

#include <bits.h>

#include "hash/round_functions.h"

#ifdef SHA_0
#define SHA_SCHEDULE(word) (word)
#else
#define SHA_SCHEDULE(word) rotl32(word, 1)
#endif

#ifdef SHA_SHORT_FUNCTIONS
#define SHA_CHOOSE CHOOSE_SHORT
#define SHA_MAJORITY MAJORITY_SHORT
#else
#define SHA_CHOOSE CHOOSE
#define SHA_MAJORITY MAJORITY
#endif

#define SHA_STEPS(first, f, constant)                                       \
    for (unsigned t = first; t < first + 20; t++) {                         \
        uint32_t sum = rotl32(a, 5) + f(b, c, d) + e + w[t] + constant;     \
        e = d, d = c, c = rotl32(b, 30), b = a, a = sum;                    \
    }

/* The block is the first 16 words of `w`. */
static void sha_compress(uint32_t h[5], uint32_t w[80])
{
    for (unsigned t = 16; t < 80; t++)
        w[t] = SHA_SCHEDULE(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16]);

    uint32_t a = h[0], b = h[1], c = h[2], d = h[3], e = h[4];
    SHA_STEPS(0, SHA_CHOOSE, 0x5A827999)
    SHA_STEPS(20, PARITY, 0x6ED9EBA1)
    SHA_STEPS(40, SHA_MAJORITY, 0x8F1BBCDC)
    SHA_STEPS(60, PARITY, 0xCA62C1D6)
    h[0] += a;
    h[1] += b;
    h[2] += c;
    h[3] += d;
    h[4] += e;
}

#endif
