/* DES's permutations and key schedule as FIPS 46-3 gives them: a bit at a time. */
#ifndef DES_BITWISE_H
#define DES_BITWISE_H

#include "block/des_tables.h"
#include <stdbool.h>

/* Six bits for each S-box. */
typedef uint8_t DesRoundKey[8];

/* Fills `count` bytes of `out` with `width` bits each: those of `in` that `sources` names. */
static void des_permute(uint8_t *out, unsigned count, unsigned width, const uint8_t *in, const uint8_t *sources)
{
    for (unsigned i = 0; i < count; i++) {
        out[i] = 0;
        for (unsigned mask = 1 << (width - 1); mask != 0; mask >>= 1) {
            unsigned bit = *sources++ - 1;
            if (in[bit / 8] & 0x80 >> bit % 8)
                out[i] |= mask;
        }
    }
}

static void des_round_keys(DesRoundKey keys[DES_ROUNDS], const uint8_t *key, bool decrypt)
{
    static const uint8_t pc1[56] = {DES_PC1};
    static const uint8_t pc2[48] = {DES_PC2};
    uint8_t halves[8];

    des_permute(halves, 7, 8, key, pc1);
    uint32_t c = load32_be(halves) >> 4, d = load32_be(halves + 3) & 0xFFFFFFF;
    for (unsigned round = 0; round < DES_ROUNDS; round++) {
        c = des_turn_half(c, round);
        d = des_turn_half(d, round);
        store32_be(halves, c << 4 | d >> 24);
        store32_be(halves + 4, d << 8);
        des_permute(keys[decrypt ? DES_ROUNDS - 1 - round : round], 8, 6, halves, pc2);
    }
}

#endif
