/* SEAL 3.0 (Rogaway and Coppersmith, Journal of Cryptology 11(4)), or with SEAL_1 version 1.0.
 *
 * As in Wong et al., section 4.3, the tables take just over 3 KB, and the generator always prepares
 * a whole 4 KB of keystream. The IV is the first index; the next 4 KB use the next index.
 * The shape is that of Michael Roe's SEAL 1.0, which is probably the code that they started from. */
#include <guest.h>

#ifdef SEAL_1
#define SHA_0
#endif
#include "hash/sha_compress.h"

enum { KILOBYTES = 4, STREAM_WORDS = KILOBYTES * 256, OFFSET_MASK = 0x7FC };

/* Each table has room to spare, so that whole blocks of five words can be written into it. */
struct Context {
    uint32_t t[520], s[265], r[20];
    uint32_t index;
    uint32_t keystream[STREAM_WORDS];
};

GUEST_NEEDS(sizeof(Context), 608);

/* SHA's compression function, with the key as chaining value, on a block that holds `number`. */
static void gamma_block(const uint8_t *key, uint32_t number, uint32_t out[5])
{
    uint32_t w[80];

    w[0] = number;
    for (unsigned i = 1; i < 16; i++)
        w[i] = 0;
    for (unsigned i = 0; i < 5; i++)
        out[i] = load32_be(key + 4 * i);
    sha_compress(out, w);
}

/* Writes at least `words` words, from `first` onward, of the sequence that the blocks 0, 1, 2... make up. */
static void fill_table(const uint8_t *key, unsigned first, uint32_t *table, unsigned words)
{
    unsigned number = first / 5, filled = 0;

    if (first % 5 != 0) {
        uint32_t block[5];
        gamma_block(key, number++, block);
        for (unsigned i = first % 5; i < 5; i++)
            table[filled++] = block[i];
    }
    for (; filled < words; filled += 5)
        gamma_block(key, number++, table + filled);
}

Status guest_setup(Context *seal, const Parameters *parameters)
{
    const uint8_t *key = parameters->key.data;

    fill_table(key, 0, seal->t, 512);
    fill_table(key, 0x1000, seal->s, 256);
    fill_table(key, 0x2000, seal->r, 4 * KILOBYTES);
    seal->index = load32_be(parameters->iv.data);
    return STATUS_OK;
}

/* T's word at a byte offset. */
#define T(offset) seal->t[(offset) / 4]

#define MIX(x, y) (y += T((unsigned)x & OFFSET_MASK), x = rotr32(x, 9))
#define MIX_ALL() (MIX(a, b), MIX(b, c), MIX(c, d), MIX(d, a))

/* Moves an offset on by x, and gives the word there. */
#define WALK(offset, x) (offset = (offset + (unsigned)x) & OFFSET_MASK, T(offset))

INLINE void generate_kilobyte(const Context *seal, const uint32_t r[4], uint32_t *out)
{
    uint32_t n = seal->index;
    uint32_t a = n ^ r[0], b = rotr32(n, 8) ^ r[1], c = rotr32(n, 16) ^ r[2], d = rotr32(n, 24) ^ r[3];

    MIX_ALL();
    MIX_ALL();
    uint32_t n1 = d, n2 = b, n3 = a, n4 = c;
    MIX_ALL();

    for (unsigned i = 0; i < 64; i++) {
        unsigned p = 0, q = 0;

        b += WALK(p, a), a = rotr32(a, 9), b ^= a;
        c ^= WALK(q, b), b = rotr32(b, 9), c += b;
        d += WALK(p, c), c = rotr32(c, 9), d ^= c;
        a ^= WALK(q, d), d = rotr32(d, 9), a += d;
        b ^= WALK(p, a), a = rotr32(a, 9);
        c += WALK(q, b), b = rotr32(b, 9);
        d ^= WALK(p, c), c = rotr32(c, 9);
        a += WALK(q, d), d = rotr32(d, 9);

        *out++ = b + seal->s[4 * i];
        *out++ = c ^ seal->s[4 * i + 1];
        *out++ = d + seal->s[4 * i + 2];
        *out++ = a ^ seal->s[4 * i + 3];

        uint32_t u = i & 1 ? n3 : n1, v = i & 1 ? n4 : n2;
#ifdef SEAL_1
        a += u, c += v;
#else
        a += u, b += v, c ^= u, d ^= v;
#endif
    }
}

static void generate_keystream(Context *seal)
{
    for (unsigned l = 0; l < KILOBYTES; l++)
        generate_kilobyte(seal, seal->r + 4 * l, seal->keystream + 256 * l);
    seal->index++;
}

static void xor_keystream(const uint32_t *keystream, uint8_t *data, unsigned length)
{
    if (is_even(data)) {
        for (; length >= 4; length -= 4, data += 4)
            *(uint32_t *)data ^= *keystream++;
    }
    for (unsigned i = 0; i < length; i++)
        data[i] ^= ((const uint8_t *)keystream)[i];
}

Status guest_process(Context *seal, uint8_t *data, uint32_t length)
{
    while (length > 0) {
        unsigned part = length < sizeof seal->keystream ? length : sizeof seal->keystream;

        generate_keystream(seal);
        xor_keystream(seal->keystream, data, part);
        data += part;
        length -= part;
    }
    return STATUS_OK;
}
