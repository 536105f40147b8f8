/* ChaCha20 (RFC 8439, section 2.4) with the block counter starting at 0, in C for speed.
 * It needs a 32-bit int: with 16 bits, __builtin_bswap32 swaps half a word. */
#include <guest.h>

enum { WORDS = 16, BLOCK_BYTES = 4 * WORDS, COUNTER = 12 };

struct Context {
    uint32_t input[WORDS];
};

GUEST_NEEDS(sizeof(Context), 288);

Status guest_setup(Context *chacha, const Parameters *parameters)
{
    uint32_t *word = chacha->input;

    for (unsigned i = 0; i < 4; i++)
        *word++ = load32_le((const uint8_t *)"expand 32-byte k" + 4 * i);
    for (unsigned i = 0; i < 8; i++)
        *word++ = load32_le(parameters->key.data + 4 * i);
    *word++ = 0;
    for (unsigned i = 0; i < 3; i++)
        *word++ = load32_le(parameters->iv.data + 4 * i);
    return STATUS_OK;
}

#define MIX(a, b, d, count) (x[a] += x[b], x[d] = rotl32_shortest(x[d] ^ x[a], count))
#define QUARTER_ROUND(a, b, c, d) (MIX(a, b, d, 16), MIX(c, d, b, 12), MIX(a, b, d, 8), MIX(c, d, b, 7))

/* XORs the next block of keystream into `text`. */
static void apply_block(Context *chacha, uint32_t *restrict text)
{
    uint32_t x[WORDS];

#pragma GCC unroll 16
    for (unsigned i = 0; i < WORDS; i++)
        x[i] = chacha->input[i];
    for (unsigned round = 0; round < 20; round += 2) {
        QUARTER_ROUND(0, 4, 8, 12);
        QUARTER_ROUND(1, 5, 9, 13);
        QUARTER_ROUND(2, 6, 10, 14);
        QUARTER_ROUND(3, 7, 11, 15);
        QUARTER_ROUND(0, 5, 10, 15);
        QUARTER_ROUND(1, 6, 11, 12);
        QUARTER_ROUND(2, 7, 8, 13);
        QUARTER_ROUND(3, 4, 9, 14);
    }
#pragma GCC unroll 16
    for (unsigned i = 0; i < WORDS; i++)
        text[i] ^= __builtin_bswap32(x[i] + chacha->input[i]);
    chacha->input[COUNTER]++;
}

Status guest_process(Context *chacha, uint8_t *data, uint32_t length)
{
    for (; length >= BLOCK_BYTES && is_even(data); length -= BLOCK_BYTES, data += BLOCK_BYTES)
        apply_block(chacha, (uint32_t *)data);

    while (length > 0) {
        uint32_t keystream[WORDS] = {0};
        unsigned part = length < BLOCK_BYTES ? length : BLOCK_BYTES;

        apply_block(chacha, keystream);
        length -= part;
        for (const uint8_t *byte = (const uint8_t *)keystream; part > 0; part--)
            *data++ ^= *byte++;
    }
    return STATUS_OK;
}
