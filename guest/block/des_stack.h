/* DES as Wong et al. built it. Its tables are on the stack (section 5.2), and the authors' own
 * library shows the rest: every call copies them there, a block is packed into words and unpacked by
 * calls, and the key schedule holds one bit in each byte. */
#ifndef DES_STACK_H
#define DES_STACK_H

#include "block/des_words.h"
#include "block/local_table.h"
#include <stdbool.h>

#define DES_STACK_BYTES 2304

enum { HALF_BITS = 28, CHOSEN_BITS = 24 };

#define LOCAL_TABLE(type, name, ...)                         \
    static const type name##_values[] EVEN = {__VA_ARGS__};  \
    type name[sizeof name##_values / sizeof(type)] EVEN;     \
    initialise_local(name, name##_values, sizeof name)

#define EIGHT_MASKS(top) top, top >> 1, top >> 2, top >> 3, top >> 4, top >> 5, top >> 6, top >> 7

/* Sorts each round's eight groups of six bits into the bytes of DesKeyWords. */
static void des_regroup(DesKeys *keys, const uint32_t chosen[DES_ROUNDS][2], bool decrypt)
{
    for (unsigned round = 0; round < DES_ROUNDS; round++) {
        uint32_t c = chosen[round][0], d = chosen[round][1];
        DesKeyWords *words = &keys->round[decrypt ? DES_ROUNDS - 1 - round : round];

        words->odd = (c >> 18 & 63) << 24 | (c >> 6 & 63) << 16 | (d >> 18 & 63) << 8 | (d >> 6 & 63);
        words->even = (c >> 12 & 63) << 24 | (c & 63) << 16 | (d >> 12 & 63) << 8 | (d & 63);
    }
}

static void des_expand_key(DesKeys *keys, const uint8_t *key, bool decrypt)
{
    LOCAL_TABLE(uint8_t, byte_mask, EIGHT_MASKS(0x80));
    LOCAL_TABLE(uint32_t, word_mask, EIGHT_MASKS(0x800000), EIGHT_MASKS(0x8000), EIGHT_MASKS(0x80));
    LOCAL_TABLE(uint8_t, turns_so_far, 1, 2, 4, 6, 8, 10, 12, 14, 15, 17, 19, 21, 23, 25, 27, 28);
    LOCAL_TABLE(uint8_t, pc1, DES_PC1);
    LOCAL_TABLE(uint8_t, pc2, DES_PC2);
    uint8_t bits[2 * HALF_BITS], turned[2 * HALF_BITS];
    uint32_t chosen[DES_ROUNDS][2];

    for (unsigned i = 0; i < 2 * HALF_BITS; i++) {
        unsigned source = pc1[i] - 1;
        bits[i] = (key[source / 8] & byte_mask[source % 8]) != 0;
    }
    for (unsigned round = 0; round < DES_ROUNDS; round++) {
        for (unsigned half = 0; half < 2; half++) {
            for (unsigned end = (half + 1) * HALF_BITS, i = end - HALF_BITS; i < end; i++) {
                unsigned source = i + turns_so_far[round];
                turned[i] = bits[source < end ? source : source - HALF_BITS];
            }
        }
        chosen[round][0] = chosen[round][1] = 0;
        for (unsigned i = 0; i < CHOSEN_BITS; i++) {
            if (turned[pc2[i] - 1])
                chosen[round][0] |= word_mask[i];
            if (turned[pc2[CHOSEN_BITS + i] - 1])
                chosen[round][1] |= word_mask[i];
        }
    }
    des_regroup(keys, chosen, decrypt);
}

static void des_pack(uint32_t words[2], const uint8_t *block)
{
    words[0] = load32_be(block);
    words[1] = load32_be(block + 4);
}

static void des_unpack(uint8_t *block, const uint32_t words[2])
{
    store32_be(block, words[0]);
    store32_be(block + 4, words[1]);
}

static void des_cipher(const DesKeys *keys, uint32_t words[2])
{
    DesBoxes boxes;

    initialise_local(boxes, des_boxes, sizeof boxes);
    des_run_words(boxes, keys, &words[0], &words[1]);
}

/* Triple DES packs and unpacks once for its three passes. */
#define DES_CRYPT_PASSES des_crypt_passes
INLINE void des_crypt_passes(const DesKeys *keys, unsigned passes, uint8_t *block)
{
    uint32_t input[2], work[2];

    des_pack(input, block);
    work[0] = input[0], work[1] = input[1];
    for (unsigned pass = 0; pass < passes; pass++)
        des_cipher(&keys[pass], work);
    des_unpack(block, work);
}

INLINE void des_crypt(const DesKeys *keys, uint8_t *block)
{
    des_crypt_passes(keys, 1, block);
}

#endif
