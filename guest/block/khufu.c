/* Khufu (Merkle, Crypto '90), with the key schedule of the program in US patent 5,003,597. */
#include <guest.h>
#include <stdbool.h>
#include <string.h>

#define SNEFRU_BOX_COUNT 1
#include "hash/snefru_boxes.h"

#define BLOCK_BYTES 8
#define STACK_BYTES 320

enum { OPTION_ROUNDS, MOST_OCTETS = 8, POOL_BYTES = 64 };

typedef struct {
    unsigned octets; /* groups of eight rounds, each with an S-box of its own */
    uint32_t before[2], after[2];
    uint32_t boxes[MOST_OCTETS][256];
} Schedule;

#define TWO_ROUNDS(shift) \
    (right ^= box[(uint8_t)left], left = rotr32(left, shift), left ^= box[(uint8_t)right], right = rotr32(right, shift))

#define UNDO_TWO_ROUNDS(shift) \
    (right = rotl32(right, shift), left ^= box[(uint8_t)right], left = rotl32(left, shift), right ^= box[(uint8_t)left])

static void run_octet(const uint32_t box[256], uint32_t words[2])
{
    uint32_t left = words[0], right = words[1];

    TWO_ROUNDS(16), TWO_ROUNDS(8), TWO_ROUNDS(16), TWO_ROUNDS(24);
    words[0] = left, words[1] = right;
}

static void undo_octet(const uint32_t box[256], uint32_t words[2])
{
    uint32_t left = words[0], right = words[1];

    UNDO_TWO_ROUNDS(24), UNDO_TWO_ROUNDS(16), UNDO_TWO_ROUNDS(8), UNDO_TWO_ROUNDS(16);
    words[0] = left, words[1] = right;
}

INLINE void xor_words(uint32_t words[2], const uint32_t mask[2])
{
    words[0] ^= mask[0];
    words[1] ^= mask[1];
}

static void block_encrypt(Schedule *khufu, uint8_t *block)
{
    uint32_t *words = (uint32_t *)block;

    xor_words(words, khufu->before);
    for (unsigned octet = 0; octet < khufu->octets; octet++)
        run_octet(khufu->boxes[octet], words);
    xor_words(words, khufu->after);
}

static void block_decrypt(Schedule *khufu, uint8_t *block)
{
    uint32_t *words = (uint32_t *)block;

    xor_words(words, khufu->after);
    for (unsigned octet = khufu->octets; octet-- > 0;)
        undo_octet(khufu->boxes[octet], words);
    xor_words(words, khufu->before);
}

/* The key, as a source of pseudo-random bytes. */
typedef struct {
    union {
        uint8_t bytes[POOL_BYTES];
        uint32_t blocks[POOL_BYTES / BLOCK_BYTES][2];
    };
    unsigned used;
} Pool;

/* Encrypts the pool in CBC mode, by 16 rounds with the standard S-box. Its last block is the IV. */
static void stir(Pool *pool)
{
    for (unsigned i = 0; i < 8; i++) {
        xor_words(pool->blocks[i], pool->blocks[(i - 1) % 8]);
        run_octet(SNEFRU_BOXES[0], pool->blocks[i]);
        run_octet(SNEFRU_BOXES[0], pool->blocks[i]);
    }
    pool->used = 0;
}

/* Shuffles every fourth byte from `column` on. The mask shrinks only when the pool is stirred. */
static void shuffle_column(uint8_t *column, Pool *pool)
{
    for (unsigned row = 0, mask = 0xFF, other; row < 255; row++) {
        do {
            other = row + (pool->bytes[pool->used++] & mask);
            if (pool->used == POOL_BYTES) {
                stir(pool);
                while (mask / 2 >= 255 - row)
                    mask /= 2;
            }
        } while (other > 255);

        uint8_t held = column[4 * row];
        column[4 * row] = column[4 * other];
        column[4 * other] = held;
    }
}

static Status block_set_key(Schedule *khufu, const Parameters *parameters, bool decrypt)
{
    Pool pool;

    (void)decrypt;
    memset(pool.bytes, 0, POOL_BYTES);
    memcpy(pool.bytes, parameters->key.data, parameters->key.length);
    stir(&pool), stir(&pool), stir(&pool);
    memcpy(khufu->before, pool.blocks[0], BLOCK_BYTES);
    memcpy(khufu->after, pool.blocks[1], BLOCK_BYTES);
    pool.used = 2 * BLOCK_BYTES;

    khufu->octets = parameters->option[OPTION_ROUNDS] / 8;
    for (unsigned octet = 0; octet < khufu->octets; octet++) {
        memcpy(khufu->boxes[octet], SNEFRU_BOXES[0], sizeof SNEFRU_BOXES[0]);
        for (unsigned column = 0; column < 4; column++)
            shuffle_column((uint8_t *)khufu->boxes[octet] + column, &pool);
    }
    return STATUS_OK;
}

#include "block/modes.h"
