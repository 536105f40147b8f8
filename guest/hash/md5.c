/* MD5 (RFC 1321). CryptoPalm ported the RFC's program (its section 3.3), and Wong et al. cite it
 * (section 6), so this has its shape: words decoded a byte at a time, every step written out, the
 * words wiped. */
#define STACK_BYTES 224
#define STATE_WORDS 4
#include "hash/md4_family.h"
#include "hash/round_functions.h"

#define F(x, y, z) CHOOSE(x, y, z)
#define G(x, y, z) CHOOSE(z, x, y)
#define H(x, y, z) PARITY(x, y, z)
#define I(x, y, z) ((y) ^ ((x) | ~(z)))

#define STEP(f, a, b, c, d, word, shift, sine) a = b + rotl32(a + f(b, c, d) + x[word] + sine, shift);

static void compress(State *state, const uint8_t *block)
{
    uint32_t x[16], a = state->h[0], b = state->h[1], c = state->h[2], d = state->h[3];

    load_block(x, block);
#include "hash/md5_steps.h"
    state->h[0] += a;
    state->h[1] += b;
    state->h[2] += c;
    state->h[3] += d;
    memset(x, 0, sizeof x);
}
