/* MD4 (RFC 1320). Wong et al., section 6, ported open C code and cite the RFC, so this has the shape
 * of the RFC's program: words decoded a byte at a time, every step written out, the words wiped. */
#define STACK_BYTES 320
#include "hash/rfc_frame.h"
#include "hash/round_functions.h"

#define STEP(f, constant, a, b, c, d, word, shift) a = rotl32(a + f(b, c, d) + x[word] + constant, shift)

#define FOUR_STEPS(f, constant, s0, s1, s2, s3, w0, w1, w2, w3)                    \
    (STEP(f, constant, a, b, c, d, w0, s0), STEP(f, constant, d, a, b, c, w1, s1), \
     STEP(f, constant, c, d, a, b, w2, s2), STEP(f, constant, b, c, d, a, w3, s3))

#define ROUND_1(i) FOUR_STEPS(CHOOSE, 0, 3, 7, 11, 19, i, i + 1, i + 2, i + 3)
#define ROUND_2(i) FOUR_STEPS(MAJORITY, 0x5A827999, 3, 5, 9, 13, i, i + 4, i + 8, i + 12)
#define ROUND_3(i) FOUR_STEPS(PARITY, 0x6ED9EBA1, 3, 9, 11, 15, i, i + 8, i + 4, i + 12)

static void compress(State *state, const uint8_t *block)
{
    uint32_t x[16], a = state->h[0], b = state->h[1], c = state->h[2], d = state->h[3];

    decode_words(x, block, BLOCK_BYTES);
    ROUND_1(0), ROUND_1(4), ROUND_1(8), ROUND_1(12);
    ROUND_2(0), ROUND_2(1), ROUND_2(2), ROUND_2(3);
    ROUND_3(0), ROUND_3(2), ROUND_3(1), ROUND_3(3);
    state->h[0] += a;
    state->h[1] += b;
    state->h[2] += c;
    state->h[3] += d;
    fill_bytes(x, 0, sizeof x);
}
