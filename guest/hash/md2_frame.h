/* All of MD2 (RFC 1319) but its compression function. The includer defines STACK_BYTES. */
#include <guest.h>
#include <string.h>

#include "hash/md2_substitution.h"

#define BLOCK_BYTES 16

typedef struct {
    uint8_t digest[BLOCK_BYTES], checksum[BLOCK_BYTES];
} EVEN State;

INLINE void start(State *state, const Parameters *parameters)
{
    (void)parameters;
    memset(state, 0, sizeof *state);
}

#ifndef ASSEMBLY
static void compress(State *state, const uint8_t *block);
#endif

#include "hash/blocks.h"

Status guest_finish(Context *md2, uint8_t *digest)
{
    fill_tail(md2, BLOCK_BYTES - md2->tail_bytes);
    compress(&md2->state, md2->tail);
    memcpy(md2->tail, md2->state.checksum, BLOCK_BYTES);
    compress(&md2->state, md2->tail);
    memcpy(digest, md2->state.digest, BLOCK_BYTES);
    return STATUS_OK;
}
