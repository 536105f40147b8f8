/* DES's permutations and key schedule as FIPS 46-3 gives them: a bit at a time. */
#ifndef DES_BITWISE_H
#define DES_BITWISE_H

#include "block/des_tables.h"
#include <stdbool.h>

#define DES_LIST(x, group, ...) __VA_ARGS__,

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
    static const uint8_t pc1[56] = {
        57, 49, 41, 33, 25, 17,  9,  1, 58, 50, 42, 34, 26, 18, 10,  2, 59, 51, 43, 35, 27, 19, 11,  3, 60, 52, 44, 36,
        63, 55, 47, 39, 31, 23, 15,  7, 62, 54, 46, 38, 30, 22, 14,  6, 61, 53, 45, 37, 29, 21, 13,  5, 28, 20, 12,  4,
    };
    static const uint8_t pc2[48] = {DES_PC2_FROM_C(DES_LIST, 0) DES_PC2_FROM_D(DES_LIST, 0)};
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
