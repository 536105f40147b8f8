/* Merkle's Snefru with 8 passes (version 2.5a), for a digest of DIGEST_WORDS words: 4 or 8. */
#include <guest.h>
#include <string.h>

#define SNEFRU_BOX_COUNT 16
#include "hash/snefru_boxes.h"

#define STACK_BYTES 224
#define BLOCK_BYTES (4 * (16 - DIGEST_WORDS))

typedef struct {
    uint32_t h[DIGEST_WORDS];
} State;

INLINE void start(State *state, const Parameters *parameters)
{
    (void)parameters;
    memset(state, 0, sizeof *state);
}

/* Each word's low byte picks an entry, which goes into both its neighbours. */
static void mix(uint32_t w[16], const uint32_t boxes[2][256])
{
    for (unsigned i = 0; i < 16; i++) {
        uint32_t entry = boxes[i / 2 % 2][(uint8_t)w[i]];
        w[(i - 1) % 16] ^= entry;
        w[(i + 1) % 16] ^= entry;
    }
}

static void compress(State *state, const uint8_t *block)
{
    static const uint8_t ROTATIONS[4] = {16, 8, 16, 24};
    uint32_t w[16];

    memcpy(w, state->h, sizeof state->h);
    for (unsigned i = DIGEST_WORDS; i < 16; i++, block += 4)
        w[i] = load32_be(block);

    for (unsigned pass = 0; pass < SNEFRU_BOX_COUNT / 2; pass++) {
        for (unsigned byte = 0; byte < 4; byte++) {
            unsigned rotation = ROTATIONS[byte];
            mix(w, SNEFRU_BOXES + 2 * pass);
            for (unsigned i = 0; i < 16; i++)
                w[i] = rotr32(w[i], rotation);
        }
    }
    for (unsigned i = 0; i < DIGEST_WORDS; i++)
        state->h[i] ^= w[15 - i];
}

#include "hash/blocks.h"

Status guest_finish(Context *snefru, uint8_t *digest)
{
    if (snefru->tail_bytes > 0) {
        fill_tail(snefru, 0);
        compress(&snefru->state, snefru->tail);
    }
    /* The length has a block of its own. Words are big-endian, as the 68000's are. */
    memset(snefru->tail, 0, BLOCK_BYTES);
    memcpy(snefru->tail + BLOCK_BYTES - sizeof snefru->bits, &snefru->bits, sizeof snefru->bits);
    compress(&snefru->state, snefru->tail);
    memcpy(digest, snefru->state.h, sizeof snefru->state.h);
    return STATUS_OK;
}
