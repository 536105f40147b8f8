#ifndef INITIAL_VALUES_H
#define INITIAL_VALUES_H

#include <stdint.h>

/* MD4, MD5 and RIPEMD take four of these words, SHA-0 and SHA-1 all five. */
static const uint32_t MD4_INITIAL[] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0};

/* The fractional parts of the square roots of the first eight primes. */
static const uint32_t SHA256_INITIAL[] = {
    0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19,
};

#endif
