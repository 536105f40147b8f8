/* A fast DES in C, such as CryptoPalm ported (section 3.3): static tables, for PC-2 as well. */
#ifndef DES_FAST_H
#define DES_FAST_H

#include "block/des_words.h"
#include "block/repeat.h"
#include <stdbool.h>

#define DES_STACK_BYTES 256

/* What PC-2 takes from each seven bits of C and of D: a byte for each of the half's four S-boxes,
 * in the order first, third, second, fourth. */
#define PC2_BIT(half, n) ((half) >> (27 - ((n) - 1) % 28) & 1)
#define PC2_GROUP(half, group, a, b, c, d, e, f)                                                    \
    | (PC2_BIT(half, a) << 5 | PC2_BIT(half, b) << 4 | PC2_BIT(half, c) << 3 | PC2_BIT(half, d) << 2 | \
       PC2_BIT(half, e) << 1 | PC2_BIT(half, f)) << (24 - group % 2 * 16 - group / 2 * 8)

/* A half's 512 entries: seven bits, in each of four places. */
#define PC2_ENTRY(pc2, n) [(n) / 128][(n) % 128] = 0 pc2(PC2_GROUP, (uint32_t)(n) % 128 << (21 - (n) / 128 * 7))
#define PC2_C(n) PC2_ENTRY(DES_PC2_FROM_C, n), PC2_ENTRY(DES_PC2_FROM_C, n + 256)
#define PC2_D(n) PC2_ENTRY(DES_PC2_FROM_D, n), PC2_ENTRY(DES_PC2_FROM_D, n + 256)

static const uint32_t des_pc2[2][4][128] = {{REPEAT_256(PC2_C)}, {REPEAT_256(PC2_D)}};

INLINE uint32_t des_choose(const uint32_t pc2[4][128], uint32_t half)
{
    return pc2[0][half >> 21] | pc2[1][half >> 14 & 127] | pc2[2][half >> 7 & 127] | pc2[3][half & 127];
}

static void des_expand_key(DesKeys *keys, const uint8_t *key, bool decrypt)
{
    uint32_t even = load32_be(key), odd = load32_be(key + 4);

    /* PC-1 reads the key by columns too. IP leaves columns 2, 4, 6, 8 and 1, 3, 5, 7, a byte each. */
    INITIAL_PERMUTATION(even, odd);
    uint32_t c = (odd >> 4 & 0xFF00000) | (even >> 12 & 0xFF000) | (odd >> 12 & 0xFF0) | (even >> 20 & 0xF);
    uint32_t d = (odd << 20 & 0xFF00000) | (even << 4 & 0xFF000) | (odd >> 4 & 0xFF0) | (even >> 16 & 0xF);

    for (unsigned round = 0; round < DES_ROUNDS; round++) {
        c = des_turn_half(c, round);
        d = des_turn_half(d, round);
        uint32_t first = des_choose(des_pc2[0], c), second = des_choose(des_pc2[1], d);
        DesKeyWords *words = &keys->round[decrypt ? DES_ROUNDS - 1 - round : round];
        words->odd = (first & 0xFFFF0000) | second >> 16;
        words->even = first << 16 | (second & 0xFFFF);
    }
}

/* The tuned DES takes the key schedule alone. */
__attribute__((unused)) static void des_crypt(const DesKeys *keys, uint8_t *block)
{
    des_run(des_boxes, keys, block);
}

#endif
