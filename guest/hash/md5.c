/* MD5 (RFC 1321). CryptoPalm ported the RFC's program (its section 3.3), and Wong et al. cite it
 * (section 6), so this has its shape: words decoded a byte at a time, every step written out, the
 * words wiped. */
#define STACK_BYTES 320
#include "hash/rfc_frame.h"
#include "hash/md5_functions.h"

static void compress(State *state, const uint8_t *block)
{
    uint32_t x[16], a = state->h[0], b = state->h[1], c = state->h[2], d = state->h[3];

    decode_words(x, block, BLOCK_BYTES);
#include "hash/md5_steps.h"
    state->h[0] += a;
    state->h[1] += b;
    state->h[2] += c;
    state->h[3] += d;
    fill_bytes(x, 0, sizeof x);
}
