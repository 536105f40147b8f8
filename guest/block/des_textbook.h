/* DES as Olson and Yu describe it (section 2.1): in each round the bits are permuted one by one,
 * and sent through eight 4-bit S-boxes. */
#ifndef DES_TEXTBOOK_H
#define DES_TEXTBOOK_H

#include "block/des_bitwise.h"

#define DES_STACK_BYTES 256

typedef struct {
    DesRoundKey round[DES_ROUNDS];
} DesKeys;

static void des_expand_key(DesKeys *keys, const uint8_t *key, bool decrypt)
{
    des_round_keys(keys->round, key, decrypt);
}

#define SBOX_ENTRY(box, row, column, value) [box][row][column] = value,

/* The cipher function f. */
static void des_mangle(uint8_t out[4], const uint8_t half[4], const DesRoundKey key)
{
    static const uint8_t expansion[48] = {
        32,  1,  2,  3,  4,  5,  4,  5,  6,  7,  8,  9,  8,  9, 10, 11, 12, 13, 12, 13, 14, 15, 16, 17,
        16, 17, 18, 19, 20, 21, 20, 21, 22, 23, 24, 25, 24, 25, 26, 27, 28, 29, 28, 29, 30, 31, 32,  1,
    };
    static const uint8_t sboxes[8][4][16] = {DES_SBOXES(SBOX_ENTRY)};
    static const uint8_t p[32] = {DES_P(DES_LIST, 0)};
    uint8_t expanded[8], substituted[4] EVEN = {0};

    des_permute(expanded, 8, 6, half, expansion);
    for (unsigned box = 0; box < 8; box++) {
        unsigned input = expanded[box] ^ key[box];
        unsigned row = (input >> 4 & 2) | (input & 1), column = input >> 1 & 15;
        substituted[box / 2] = substituted[box / 2] << 4 | sboxes[box][row][column];
    }
    des_permute(out, 4, 8, substituted, p);
}

static void des_crypt(const DesKeys *keys, uint8_t *block)
{
    static const uint8_t initial[64] = {
        58, 50, 42, 34, 26, 18, 10,  2, 60, 52, 44, 36, 28, 20, 12,  4,
        62, 54, 46, 38, 30, 22, 14,  6, 64, 56, 48, 40, 32, 24, 16,  8,
        57, 49, 41, 33, 25, 17,  9,  1, 59, 51, 43, 35, 27, 19, 11,  3,
        61, 53, 45, 37, 29, 21, 13,  5, 63, 55, 47, 39, 31, 23, 15,  7,
    };
    static const uint8_t final[64] = {
        40,  8, 48, 16, 56, 24, 64, 32, 39,  7, 47, 15, 55, 23, 63, 31,
        38,  6, 46, 14, 54, 22, 62, 30, 37,  5, 45, 13, 53, 21, 61, 29,
        36,  4, 44, 12, 52, 20, 60, 28, 35,  3, 43, 11, 51, 19, 59, 27,
        34,  2, 42, 10, 50, 18, 58, 26, 33,  1, 41,  9, 49, 17, 57, 25,
    };
    uint8_t state[8], mangled[4], *left = state, *right = state + 4;

    des_permute(state, 8, 8, block, initial);
    for (unsigned round = 0; round < DES_ROUNDS; round++) {
        des_mangle(mangled, right, keys->round[round]);
        for (unsigned i = 0; i < 4; i++) {
            uint8_t sum = left[i] ^ mangled[i];
            if (round == DES_ROUNDS - 1) {
                left[i] = sum;
            } else {
                left[i] = right[i];
                right[i] = sum;
            }
        }
    }
    des_permute(block, 8, 8, state, final);
}

#endif
