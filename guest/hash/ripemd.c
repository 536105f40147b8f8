/* RIPEMD, the RIPE consortium's original of 1992: two lines of MD4's kind, which differ only in
 * their constants. It has the shape of MD4's program, from which it derives. */
#define STACK_BYTES 384
#include "hash/rfc_frame.h"
#include "hash/round_functions.h"

#define STEP(f, constant, a, b, c, d, word, shift) a = rotl32(a + f(b, c, d) + x[word] + constant, shift)

/* Takes a word and a shift for each step. */
#define FOUR_STEPS(f, k, w0, s0, w1, s1, w2, s2, w3, s3)            \
    STEP(f, k, a, b, c, d, w0, s0), STEP(f, k, d, a, b, c, w1, s1), \
    STEP(f, k, c, d, a, b, w2, s2), STEP(f, k, b, c, d, a, w3, s3)

#define LINE(line, k1, k2, k3)                                                       \
    do {                                                                             \
        uint32_t a = state->h[0], b = state->h[1], c = state->h[2], d = state->h[3]; \
        FOUR_STEPS(CHOOSE,   k1,   0, 11,   1, 14,   2, 15,   3, 12);                \
        FOUR_STEPS(CHOOSE,   k1,   4,  5,   5,  8,   6,  7,   7,  9);                \
        FOUR_STEPS(CHOOSE,   k1,   8, 11,   9, 13,  10, 14,  11, 15);                \
        FOUR_STEPS(CHOOSE,   k1,  12,  6,  13,  7,  14,  9,  15,  8);                \
        FOUR_STEPS(MAJORITY, k2,   7,  7,   4,  6,  13,  8,   1, 13);                \
        FOUR_STEPS(MAJORITY, k2,  10, 11,   6,  9,  15,  7,   3, 15);                \
        FOUR_STEPS(MAJORITY, k2,  12,  7,   0, 12,   9, 15,   5,  9);                \
        FOUR_STEPS(MAJORITY, k2,  14,  7,   2, 11,  11, 13,   8, 12);                \
        FOUR_STEPS(PARITY,   k3,   3, 11,  10, 13,   2, 14,   4,  7);                \
        FOUR_STEPS(PARITY,   k3,   9, 14,  15,  9,   8, 13,   1, 15);                \
        FOUR_STEPS(PARITY,   k3,  14,  6,   7,  8,   0, 13,   6,  6);                \
        FOUR_STEPS(PARITY,   k3,  11, 12,  13,  5,   5,  7,  12,  5);                \
        line[0] = a, line[1] = b, line[2] = c, line[3] = d;                          \
    } while (0)

static void compress(State *state, const uint8_t *block)
{
    uint32_t x[16], left[4], right[4], first = state->h[0];

    decode_words(x, block, BLOCK_BYTES);
    LINE(left, 0, 0x5A827999, 0x6ED9EBA1);
    LINE(right, 0x50A28BE6, 0, 0x5C4DD124);
    state->h[0] = state->h[1] + left[2] + right[3];
    state->h[1] = state->h[2] + left[3] + right[0];
    state->h[2] = state->h[3] + left[0] + right[1];
    state->h[3] = first + left[1] + right[2];
    fill_bytes(x, 0, sizeof x);
}
