/* MDC-2 (ISO/IEC 10118-2): two DES encryptions a block, each under a new key. Preneel's section 6
 * estimates it from a fast DES with its key schedule, so that is the DES used. */
#include <guest.h>
#include <string.h>

#include "block/des_fast.h"

#define BLOCK_BYTES 8
#define STACK_BYTES (DES_STACK_BYTES + 192)

enum { OPTION_PADDING };
enum { PAD_WITH_ZEROS, PAD_WITH_ONE_BIT };

typedef union {
    uint8_t bytes[BLOCK_BYTES];
    uint32_t words[2];
} Block;

typedef struct {
    Block g, h;
    uint16_t padding;
} State;

INLINE void start(State *state, const Parameters *parameters)
{
    memset(&state->g, 0x52, BLOCK_BYTES);
    memset(&state->h, 0x25, BLOCK_BYTES);
    state->padding = parameters->option[OPTION_PADDING];
}

/* Replaces `chain` with DES(chain, message) ^ message. The two bits of `mark` keep the halves' keys
 * apart, and clear of DES's weak keys. */
static void step_half(Block *chain, uint8_t mark, const Block *message)
{
    DesKeys keys;

    chain->bytes[0] = (chain->bytes[0] & 0x9F) | mark;
    des_expand_key(&keys, chain->bytes, false);
    *chain = *message;
    des_crypt(&keys, chain->bytes);
    chain->words[0] ^= message->words[0];
    chain->words[1] ^= message->words[1];
}

static void compress(State *state, const uint8_t *block)
{
    Block message;

    memcpy(&message, block, BLOCK_BYTES);
    step_half(&state->g, 0x40, &message);
    step_half(&state->h, 0x20, &message);

    uint32_t crossing = state->g.words[1];
    state->g.words[1] = state->h.words[1];
    state->h.words[1] = crossing;
}

#include "hash/blocks.h"

Status guest_finish(Context *mdc2, uint8_t *digest)
{
    if (mdc2->state.padding == PAD_WITH_ONE_BIT)
        mdc2->tail[mdc2->tail_bytes++] = 0x80;
    if (mdc2->tail_bytes > 0) {
        fill_tail(mdc2, 0);
        compress(&mdc2->state, mdc2->tail);
    }
    memcpy(digest, &mdc2->state.g, BLOCK_BYTES);
    memcpy(digest + BLOCK_BYTES, &mdc2->state.h, BLOCK_BYTES);
    return STATUS_OK;
}
