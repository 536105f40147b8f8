/* Poly1305 (RFC 8439, section 2.5) in a time that depends on neither the key nor the message.
 *
 * It has no MULU. Key set-up tabulates r times every byte, and poly1305_constant_time.S sums one entry
 * for each byte of the accumulator. A look-up takes the same time at any address, as there is no cache. */
#include <guest.h>
#include <string.h>

#define BLOCK_BYTES 16
#define STACK_BYTES 192
#define ASSEMBLY

enum { BLOCK_LONGS = BLOCK_BYTES / 4, ENTRY_LONGS = BLOCK_LONGS + 1 };

/* Most significant long first. The first word of each is zero, so an entry that is read a word late
 * is the same number times 2^16. */
typedef struct {
    uint32_t times_r[ENTRY_LONGS], times_256_r[ENTRY_LONGS];
} Multiples;

/* The assembly knows this layout, as far as `multiples`. */
typedef struct {
    uint32_t h[BLOCK_LONGS + 1]; /* least significant long first, and below 5 * 2^128 */
    uint32_t padding;            /* bit 128 of a block */
    Multiples multiples[256];
    uint16_t zero; /* for the last entry to be read late */
    uint8_t s[BLOCK_BYTES];
} State;

/* Writes 0 to 255 times `step`, an entry in each of 256 Multiples. */
void poly1305_tabulate(uint32_t *first_entry, const uint32_t step[ENTRY_LONGS]);

static void start(State *state, const Parameters *parameters)
{
    uint32_t step[ENTRY_LONGS] = {0};

    for (unsigned i = 0; i < BLOCK_LONGS; i++)
        step[BLOCK_LONGS - i] = load32_le(parameters->key.data + 4 * i) & (i == 0 ? 0x0FFFFFFF : 0x0FFFFFFC);
    poly1305_tabulate(state->multiples[0].times_r, step);
    for (unsigned i = 0; i < ENTRY_LONGS; i++)
        step[i] = step[i] << 8 | (i + 1 < ENTRY_LONGS ? step[i + 1] >> 24 : 0);
    poly1305_tabulate(state->multiples[0].times_256_r, step);

    memset(state->h, 0, sizeof state->h);
    state->padding = 1;
    state->zero = 0;
    memcpy(state->s, parameters->key.data + BLOCK_BYTES, BLOCK_BYTES);
}

#include "hash/blocks.h"

Status guest_finish(Context *poly, uint8_t *tag)
{
    State *state = &poly->state;
    uint8_t h[BLOCK_BYTES];

    if (poly->tail_bytes > 0) {
        poly->tail[poly->tail_bytes++] = 1;
        fill_tail(poly, 0);
        state->padding = 0;
        compress(state, poly->tail);
    }
    for (unsigned i = 0; i < BLOCK_LONGS; i++)
        store32_le(h + 4 * i, state->h[i]);

    /* h is below twice the prime, and has reached it if h + 5 reaches 2^130. Modulo 2^128,
     * taking the prime off is adding 5. */
    uint16_t sum = 5;
    for (unsigned i = 0; i < BLOCK_BYTES; i++)
        sum = (sum + h[i]) >> 8;
    uint16_t reached = (sum + state->h[BLOCK_LONGS]) >> 2;

    sum = -reached & 5;
    for (unsigned i = 0; i < BLOCK_BYTES; i++, sum >>= 8) {
        sum += h[i] + state->s[i];
        tag[i] = sum;
    }
    return STATUS_OK;
}
