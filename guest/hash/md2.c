/* MD2 (RFC 1319). Wong et al., section 6, ported open C code and cite the RFC, so this has the shape
 * of the RFC's program: two plain loops over a buffer of 48 bytes, which is then wiped. */
#define STACK_BYTES 192
#include "hash/byte_loops.h"
#include "hash/md2_frame.h"

enum { ROUNDS = 18 };

static void compress(State *state, const uint8_t *block)
{
    uint8_t x[3 * BLOCK_BYTES] EVEN;
    unsigned t = 0;

    copy_bytes(x, state->digest, BLOCK_BYTES);
    copy_bytes(x + BLOCK_BYTES, block, BLOCK_BYTES);
    for (unsigned i = 0; i < BLOCK_BYTES; i++)
        x[2 * BLOCK_BYTES + i] = state->digest[i] ^ block[i];

    for (unsigned round = 0; round < ROUNDS; round++) {
        for (unsigned i = 0; i < sizeof x; i++)
            t = x[i] ^= MD2_SUBSTITUTION[t];
        t = (t + round) & 0xFF;
    }
    copy_bytes(state->digest, x, BLOCK_BYTES);

    t = state->checksum[BLOCK_BYTES - 1];
    for (unsigned i = 0; i < BLOCK_BYTES; i++)
        t = state->checksum[i] ^= MD2_SUBSTITUTION[block[i] ^ t];
    fill_bytes(x, 0, sizeof x);
}
