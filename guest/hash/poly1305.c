/* Poly1305 (RFC 8439, section 2.5), in C for speed. Ten limbs of 13 bits let MULU do each product,
 * and a column's sum stay in a long.
 *
 * No branch or address depends on a secret. MULU's time does depend on one of its operands. */
#include <guest.h>
#include <string.h>

#define BLOCK_BYTES 16
#define STACK_BYTES 224

enum { LIMBS = 10, LIMB_BITS = 13, LIMB_MASK = (1 << LIMB_BITS) - 1 };

typedef struct {
    uint16_t h[LIMBS];
    /* r[9] down to r[0], then five times r[9] down to r[1], as 2^130 = 5 modulo the prime. The ten
     * factors of any column lie side by side here. */
    uint16_t factors[2 * LIMBS - 1];
    uint8_t s[BLOCK_BYTES];
} State;

/* Adds a little-endian number of 16 bytes, with `top` as bit 128, limb by limb without carries. */
INLINE void add_limbs(uint16_t limbs[LIMBS], const uint8_t *bytes, uint16_t top)
{
#pragma GCC unroll 10
    for (unsigned i = 0; i < LIMBS; i++) {
        unsigned at = LIMB_BITS * i / 8, skip = LIMB_BITS * i % 8;
        uint16_t limb = (uint16_t)(bytes[at + 1] << 8 | bytes[at]) >> skip;

        if (skip + LIMB_BITS > 16)
            limb |= (at + 2 < BLOCK_BYTES ? bytes[at + 2] : top) << (16 - skip);
        limbs[i] += limb & LIMB_MASK;
    }
}

static void start(State *state, const Parameters *parameters)
{
    uint8_t clamped[BLOCK_BYTES] EVEN;
    uint16_t r[LIMBS] = {0};

    for (unsigned i = 0; i < BLOCK_BYTES; i++)
        clamped[i] = parameters->key.data[i] & (i % 4 == 3 ? 0x0F : i % 4 == 0 && i > 0 ? 0xFC : 0xFF);
    add_limbs(r, clamped, 0);
    for (unsigned i = 0; i < LIMBS; i++)
        state->factors[LIMBS - 1 - i] = r[i];
    for (unsigned i = 1; i < LIMBS; i++)
        state->factors[2 * LIMBS - 1 - i] = 4 * r[i] + r[i];
    memset(state->h, 0, sizeof state->h);
    memcpy(state->s, parameters->key.data + BLOCK_BYTES, BLOCK_BYTES);
}

INLINE uint32_t add_products(uint32_t sum, const uint16_t *h, const uint16_t *factors, unsigned count)
{
#pragma GCC unroll 10
    for (unsigned j = 0; j < count; j++) {
        sum += multiply16(h[j], factors[j]);
        /* Or GCC computes all the products first, and runs out of registers. */
        __asm__("" : "+d"(sum));
    }
    return sum;
}

/* h = h r, with every limb but the second left below 2^13. */
static void multiply(State *state)
{
    uint16_t h[LIMBS], *out = state->h;
    const uint16_t *factors = state->factors + LIMBS - 1;
    uint32_t carry = 0;

    __builtin_memcpy(h, state->h, sizeof h);
    /* With limbs of 14 bits, the first two columns could pass 2^32, so they carry halfway too.
     * The clamping of r keeps the others below 29 * 2^27. */
    for (; out != state->h + 2; factors--) {
        uint32_t half = add_products(carry, h, factors, LIMBS / 2);
        uint32_t sum = add_products(half & LIMB_MASK, h + LIMBS / 2, factors + LIMBS / 2, LIMBS / 2);
        *out++ = sum & LIMB_MASK;
        carry = (half >> LIMB_BITS) + (sum >> LIMB_BITS);
    }
    for (; out != state->h + LIMBS; factors--) {
        uint32_t sum = add_products(carry, h, factors, LIMBS);
        *out++ = sum & LIMB_MASK;
        carry = sum >> LIMB_BITS;
    }
    carry += 4 * carry + state->h[0];
    state->h[0] = carry & LIMB_MASK;
    state->h[1] += carry >> LIMB_BITS;
}

static void compress(State *state, const uint8_t *block)
{
    add_limbs(state->h, block, 1);
    multiply(state);
}

#include "hash/blocks.h"

Status guest_finish(Context *poly, uint8_t *tag)
{
    State *state = &poly->state;

    if (poly->tail_bytes > 0) {
        poly->tail[poly->tail_bytes++] = 1;
        fill_tail(poly, 0);
        add_limbs(state->h, poly->tail, 0);
        multiply(state);
    }

    /* h is below twice the prime, and has reached it if h + 5 reaches 2^130. Modulo 2^128,
     * taking the prime off is adding 5. */
    uint16_t reached = 5;
    for (unsigned i = 0; i < LIMBS; i++)
        reached = (reached + state->h[i]) >> LIMB_BITS;

    uint32_t sum = -reached & 5;
    for (unsigned byte = 0, limb = 0, bits = 0; byte < BLOCK_BYTES; byte++, bits -= 8, sum >>= 8) {
        if (bits < 8) {
            sum += (uint32_t)state->h[limb++] << bits;
            bits += LIMB_BITS;
        }
        sum += state->s[byte];
        tag[byte] = sum;
    }
    return STATUS_OK;
}
