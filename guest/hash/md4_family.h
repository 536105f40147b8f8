/* What MD4 and its descendants share: the initial value, 64-byte blocks, and padding that ends in
 * the length. A hash includes this file first, having defined STACK_BYTES and STATE_WORDS, and
 * BIG_ENDIAN_WORDS if it has those. It then defines compress, or leaves that to assembly. */
#include <guest.h>

#include "hash/initial_values.h"

#define BLOCK_BYTES 64

typedef struct {
    uint32_t h[STATE_WORDS];
} State;

INLINE void start(State *state, const Parameters *parameters)
{
    (void)parameters;
    for (unsigned i = 0; i < STATE_WORDS; i++)
        state->h[i] = STATE_WORDS == 8 ? SHA256_INITIAL[i] : MD4_INITIAL[i];
}

#ifndef ASSEMBLY
static void compress(State *state, const uint8_t *block);
#endif

#include "hash/blocks.h"

#ifdef BIG_ENDIAN_WORDS
#define load_word load32_be
#define store_word store32_be
enum { LENGTH_HIGH = 56, LENGTH_LOW = 60 };
#else
#define load_word load32_le
#define store_word store32_le
enum { LENGTH_LOW = 56, LENGTH_HIGH = 60 };
#endif

INLINE void load_block(uint32_t words[16], const uint8_t *block)
{
    for (unsigned i = 0; i < 16; i++, block += 4)
        words[i] = load_word(block);
}

Status guest_finish(Context *hash, uint8_t *digest)
{
    hash->tail[hash->tail_bytes++] = 0x80;
    fill_tail(hash, 0);
    if (hash->tail_bytes > BLOCK_BYTES - sizeof hash->bits) {
        compress(&hash->state, hash->tail);
        memset(hash->tail, 0, BLOCK_BYTES);
    }
    store_word(hash->tail + LENGTH_HIGH, hash->bits >> 32);
    store_word(hash->tail + LENGTH_LOW, hash->bits);
    compress(&hash->state, hash->tail);

    for (unsigned i = 0; i < STATE_WORDS; i++)
        store_word(digest + 4 * i, hash->state.h[i]);
    return STATUS_OK;
}
