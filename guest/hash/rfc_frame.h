/* All but the compression function of a hash that is built as the programs of RFCs 1320 and 1321
 * are. The includer defines STACK_BYTES first, and compress afterwards. */
#include <guest.h>

#include "hash/byte_loops.h"
#include "hash/initial_values.h"

enum { BLOCK_BYTES = 64, LENGTH_BYTES = 8 };

typedef struct {
    uint32_t h[4];
} State;

struct Context {
    State state;
    uint32_t bits[2]; /* low, high */
    uint8_t pending[BLOCK_BYTES];
};

GUEST_NEEDS(sizeof(Context), STACK_BYTES);

static void compress(State *state, const uint8_t *block);

static void decode_words(uint32_t *words, const uint8_t *bytes, unsigned count)
{
    for (unsigned word = 0, at = 0; at < count; word++, at += 4)
        words[word] = bytes[at] | (uint32_t)bytes[at + 1] << 8 | (uint32_t)bytes[at + 2] << 16 |
                      (uint32_t)bytes[at + 3] << 24;
}

static void encode_words(uint8_t *bytes, const uint32_t *words, unsigned count)
{
    for (unsigned word = 0, at = 0; at < count; word++, at += 4)
        store32_le(bytes + at, words[word]);
}

INLINE unsigned pending_bytes(const Context *hash)
{
    return (unsigned)(hash->bits[0] >> 3) % BLOCK_BYTES;
}

/* The first block always goes through the context. Later ones are read in place. */
static void absorb(Context *hash, const uint8_t *data, unsigned length)
{
    unsigned held = pending_bytes(hash), taken = 0;
    uint32_t bits = (uint32_t)length << 3;

    hash->bits[0] += bits;
    if (hash->bits[0] < bits)
        hash->bits[1]++;
    if (held + length >= BLOCK_BYTES) {
        taken = BLOCK_BYTES - held;
        copy_bytes(hash->pending + held, data, taken);
        compress(&hash->state, hash->pending);
        for (held = 0; length - taken >= BLOCK_BYTES; taken += BLOCK_BYTES)
            compress(&hash->state, data + taken);
    }
    copy_bytes(hash->pending + held, data + taken, length - taken);
}

Status guest_setup(Context *hash, const Parameters *parameters)
{
    (void)parameters;
    hash->bits[0] = hash->bits[1] = 0;
    hash->state.h[0] = MD4_INITIAL[0];
    hash->state.h[1] = MD4_INITIAL[1];
    hash->state.h[2] = MD4_INITIAL[2];
    hash->state.h[3] = MD4_INITIAL[3];
    return STATUS_OK;
}

Status guest_process(Context *hash, uint8_t *data, uint32_t length)
{
    absorb(hash, data, length);
    return STATUS_OK;
}

Status guest_finish(Context *hash, uint8_t *digest)
{
    static const uint8_t padding[BLOCK_BYTES] = {0x80};
    uint8_t length[LENGTH_BYTES];

    encode_words(length, hash->bits, LENGTH_BYTES);
    absorb(hash, padding, BLOCK_BYTES - (pending_bytes(hash) + LENGTH_BYTES) % BLOCK_BYTES);
    absorb(hash, length, LENGTH_BYTES);
    encode_words(digest, hash->state.h, sizeof hash->state);
    fill_bytes(hash, 0, sizeof *hash);
    return STATUS_OK;
}
