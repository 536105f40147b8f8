/* SHA-256 (FIPS 180-4), in C for speed. A rotation costs 2 clocks a bit on the 68000, so each sum of
 * rotations is nested: every one goes on from where the last stopped.
 * It needs a 32-bit int: with 16 bits, GCC miscompiles the negative indices. */
#define STACK_BYTES 544
#define STATE_WORDS 8
#define BIG_ENDIAN_WORDS
#include "hash/md4_family.h"

/* The fractional parts of the cube roots of the first 64 primes. */
static const uint32_t K[64] = {
    0x428A2F98, 0x71374491, 0xB5C0FBCF, 0xE9B5DBA5, 0x3956C25B, 0x59F111F1, 0x923F82A4, 0xAB1C5ED5,
    0xD807AA98, 0x12835B01, 0x243185BE, 0x550C7DC3, 0x72BE5D74, 0x80DEB1FE, 0x9BDC06A7, 0xC19BF174,
    0xE49B69C1, 0xEFBE4786, 0x0FC19DC6, 0x240CA1CC, 0x2DE92C6F, 0x4A7484AA, 0x5CB0A9DC, 0x76F988DA,
    0x983E5152, 0xA831C66D, 0xB00327C8, 0xBF597FC7, 0xC6E00BF3, 0xD5A79147, 0x06CA6351, 0x14292967,
    0x27B70A85, 0x2E1B2138, 0x4D2C6DFC, 0x53380D13, 0x650A7354, 0x766A0ABB, 0x81C2C92E, 0x92722C85,
    0xA2BFE8A1, 0xA81A664B, 0xC24B8B70, 0xC76C51A3, 0xD192E819, 0xD6990624, 0xF40E3585, 0x106AA070,
    0x19A4C116, 0x1E376C08, 0x2748774C, 0x34B0BCB5, 0x391C0CB3, 0x4ED8AA4A, 0x5B9CCA4F, 0x682E6FF3,
    0x748F82EE, 0x78A5636F, 0x84C87814, 0x8CC70208, 0x90BEFFFA, 0xA4506CEB, 0xBEF9A3F7, 0xC67178F2,
};

#define ROTR(x, count) rotl32_shortest(x, 32 - (count))

#define BIG_SIGMA_0(x) ROTR(x ^ ROTR(x ^ ROTR(x, 9), 11), 2)  /* 2, 13 and 22 */
#define BIG_SIGMA_1(x) ROTR(x ^ ROTR(x ^ ROTR(x, 14), 5), 6)  /* 6, 11 and 25 */
#define SMALL_SIGMA_0(x) (ROTR(x ^ ROTR(x, 21), 18) ^ x >> 3) /* 7 and 18 */
#define SMALL_SIGMA_1(x) (ROTR(x ^ ROTR(x, 2), 17) ^ x >> 10) /* 17 and 19 */

/* The words change names, not places. One step's a ^ b is the next one's b ^ c. */
#define STEP(a, b, c, d, e, f, g, h)                         \
    (h += BIG_SIGMA_1(e) + (g ^ (e & (f ^ g))) + *word++ + *k++, d += h, \
     h += BIG_SIGMA_0(a) + (b ^ ((a ^ b) & b_xor_c)), b_xor_c = a ^ b)

static void compress(State *state, const uint8_t *block)
{
    uint32_t w[64], *word;

    if (is_even(block))
        memcpy(w, block, BLOCK_BYTES);
    else
        load_block(w, block);
    for (word = w + 16; word != w + 64; word++)
        *word = word[-16] + SMALL_SIGMA_0(word[-15]) + word[-7] + SMALL_SIGMA_1(word[-2]);

    uint32_t a = state->h[0], b = state->h[1], c = state->h[2], d = state->h[3];
    uint32_t e = state->h[4], f = state->h[5], g = state->h[6], h = state->h[7], b_xor_c = b ^ c;
    const uint32_t *k = K;
    for (word = w; word != w + 64;) {
        STEP(a, b, c, d, e, f, g, h);
        STEP(h, a, b, c, d, e, f, g);
        STEP(g, h, a, b, c, d, e, f);
        STEP(f, g, h, a, b, c, d, e);
        STEP(e, f, g, h, a, b, c, d);
        STEP(d, e, f, g, h, a, b, c);
        STEP(c, d, e, f, g, h, a, b);
        STEP(b, c, d, e, f, g, h, a);
    }
    state->h[0] += a, state->h[1] += b, state->h[2] += c, state->h[3] += d;
    state->h[4] += e, state->h[5] += f, state->h[6] += g, state->h[7] += h;
}
