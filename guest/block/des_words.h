/* DES on 32-bit words, with P folded into the S-boxes: eight tables of 64 longs.
 *
 * The halves are kept rotated left by one bit. The inputs of S2, S4, S6 and S8 are then the low six
 * bits of a half's four bytes, and four bits further on lie those of S1, S3, S5 and S7. */
#ifndef DES_WORDS_H
#define DES_WORDS_H

#include "block/des_tables.h"

typedef struct {
    uint32_t odd, even; /* a byte each for S1, S3, S5, S7, and for S2, S4, S6, S8 */
} DesKeyWords;

typedef struct {
    DesKeyWords round[DES_ROUNDS];
} DesKeys;

typedef uint32_t DesBoxes[8][64];

#define SP_ENTRY(box, row, column, value) [box][DES_INPUT(row, column)] = DES_SP(box, value, 1),
static const DesBoxes des_boxes = {DES_SBOXES(SP_ENTRY)};

/* Exchanges the bits of `low` under `mask` with those of `high` that lie `shift` places above. */
#define EXCHANGE_BITS(high, low, shift, mask)                   \
    do {                                                        \
        uint32_t difference = ((high >> shift) ^ low) & (mask); \
        low ^= difference;                                      \
        high ^= difference << shift;                            \
    } while (0)

/* IP transposes a matrix of 8 by 8 bits, which five exchanges do. */
#define INITIAL_PERMUTATION(left, right)            \
    do {                                            \
        EXCHANGE_BITS(left, right, 4, 0x0F0F0F0F);  \
        EXCHANGE_BITS(left, right, 16, 0x0000FFFF); \
        EXCHANGE_BITS(right, left, 2, 0x33333333);  \
        EXCHANGE_BITS(right, left, 8, 0x00FF00FF);  \
        EXCHANGE_BITS(left, right, 1, 0x55555555);  \
    } while (0)

#define FINAL_PERMUTATION(left, right)              \
    do {                                            \
        EXCHANGE_BITS(left, right, 1, 0x55555555);  \
        EXCHANGE_BITS(right, left, 8, 0x00FF00FF);  \
        EXCHANGE_BITS(right, left, 2, 0x33333333);  \
        EXCHANGE_BITS(left, right, 16, 0x0000FFFF); \
        EXCHANGE_BITS(left, right, 4, 0x0F0F0F0F);  \
    } while (0)

/* The cipher function f. */
INLINE uint32_t des_mangle(const DesBoxes boxes, uint32_t half, const DesKeyWords *key)
{
    uint32_t odd = rotr32(half, 4) ^ key->odd, even = half ^ key->even;

    return boxes[0][odd >> 24 & 63] | boxes[2][odd >> 16 & 63] | boxes[4][odd >> 8 & 63] | boxes[6][odd & 63] |
           boxes[1][even >> 24 & 63] | boxes[3][even >> 16 & 63] | boxes[5][even >> 8 & 63] | boxes[7][even & 63];
}

/* Enciphers two big-endian words in place. */
INLINE void des_run_words(const DesBoxes boxes, const DesKeys *keys, uint32_t *first, uint32_t *second)
{
    uint32_t left = *first, right = *second;

    INITIAL_PERMUTATION(left, right);
    left = rotl32(left, 1);
    right = rotl32(right, 1);
    for (const DesKeyWords *key = keys->round; key != keys->round + DES_ROUNDS; key += 2) {
        left ^= des_mangle(boxes, right, key);
        right ^= des_mangle(boxes, left, key + 1);
    }
    left = rotr32(left, 1);
    right = rotr32(right, 1);
    FINAL_PERMUTATION(right, left);
    *first = right;
    *second = left;
}

INLINE void des_run(const DesBoxes boxes, const DesKeys *keys, uint8_t *block)
{
    uint32_t first = load32_be(block), second = load32_be(block + 4);

    des_run_words(boxes, keys, &first, &second);
    store32_be(block, first);
    store32_be(block + 4, second);
}

#endif
