/* Cuts a message into blocks, for every hash. A hash includes this file having defined:
 *
 *     BLOCK_BYTES
 *     STACK_BYTES     the most stack that the whole guest uses
 *     State           the type of its chaining value
 *     void start(State *, const Parameters *)
 *     void compress(State *, const uint8_t *block)        at any address
 *
 * and then defines guest_finish, which pads the tail. With ASSEMBLY, compress_blocks takes the place
 * of compress, so that the registers are saved once a piece. */
#include <guest.h>
#include <string.h>

struct Context {
    State state;
    uint64_t bits;
    unsigned tail_bytes;
    uint8_t tail[BLOCK_BYTES] EVEN;
};

GUEST_NEEDS(sizeof(Context), STACK_BYTES);

#ifdef ASSEMBLY
/* `blocks` is at least 1. */
void compress_blocks(State *state, const uint8_t *data, unsigned blocks);

INLINE void compress(State *state, const uint8_t *block)
{
    compress_blocks(state, block, 1);
}
#else
INLINE void compress_blocks(State *state, const uint8_t *data, unsigned blocks)
{
    for (; blocks > 0; blocks--, data += BLOCK_BYTES)
        compress(state, data);
}
#endif

Status guest_setup(Context *hash, const Parameters *parameters)
{
    start(&hash->state, parameters);
    hash->bits = 0;
    hash->tail_bytes = 0;
    return STATUS_OK;
}

Status guest_process(Context *hash, uint8_t *data, uint32_t length)
{
    unsigned blocks = (unsigned)length / BLOCK_BYTES, whole = blocks * BLOCK_BYTES;

    if (blocks > 0)
        compress_blocks(&hash->state, data, blocks);
    hash->bits += 8 * length;
    hash->tail_bytes = length - whole;
    memcpy(hash->tail, data + whole, hash->tail_bytes);
    return STATUS_OK;
}

/* Fills the last block up with one value. */
INLINE void fill_tail(Context *hash, uint8_t value)
{
    memset(hash->tail + hash->tail_bytes, value, BLOCK_BYTES - hash->tail_bytes);
}
