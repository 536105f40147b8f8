/* SHA-1, or with SHA_0 the standard of 1993. Wong et al., section 6, say only that they ported open
 * C code. We guess that it was Steve Reid's, and this has that shape: every step written out, five
 * variables that change roles, and a schedule of 16 words that each step renews. */
#include <guest.h>
#include <string.h>

#include "hash/initial_values.h"
#include "hash/round_functions.h"

enum { BLOCK_BYTES = 64, LENGTH_BYTES = 8 };

struct Context {
    uint32_t h[5];
    uint32_t bits[2]; /* high, low: as the padding has them */
    uint8_t pending[BLOCK_BYTES];
};

GUEST_NEEDS(sizeof(Context), 384);

#ifdef SHA_0
#define TURNED(word) (word)
#else
#define TURNED(word) rotl32(word, 1)
#endif

#define RING(t) ring[(t) % 16]
#define WORD(t) ((t) < 16 ? RING(t) : (RING(t) = TURNED(RING(t + 13) ^ RING(t + 8) ^ RING(t + 2) ^ RING(t))))

#define STEP(f, constant, t, a, b, c, d, e) \
    e += f(b, c, d) + WORD(t) + constant + rotl32(a, 5), b = rotl32(b, 30);

#define FIVE_STEPS(f, constant, t)          \
    STEP(f, constant, t, a, b, c, d, e)     \
    STEP(f, constant, t + 1, e, a, b, c, d) \
    STEP(f, constant, t + 2, d, e, a, b, c) \
    STEP(f, constant, t + 3, c, d, e, a, b) \
    STEP(f, constant, t + 4, b, c, d, e, a)

#define ROUND(f, constant, t)                                     \
    FIVE_STEPS(f, constant, t) FIVE_STEPS(f, constant, t + 5)     \
    FIVE_STEPS(f, constant, t + 10) FIVE_STEPS(f, constant, t + 15)

static void compress(uint32_t h[5], const uint8_t *block)
{
    uint32_t ring[16];

    /* The copy spares the message. Its words are big-endian already. */
    memcpy(ring, block, sizeof ring);
    uint32_t a = h[0], b = h[1], c = h[2], d = h[3], e = h[4];
    ROUND(CHOOSE_SHORT, 0x5A827999, 0)
    ROUND(PARITY, 0x6ED9EBA1, 20)
    ROUND(MAJORITY_SHORT, 0x8F1BBCDC, 40)
    ROUND(PARITY, 0xCA62C1D6, 60)
    h[0] += a;
    h[1] += b;
    h[2] += c;
    h[3] += d;
    h[4] += e;
}

INLINE unsigned pending_bytes(const Context *sha)
{
    return (unsigned)(sha->bits[1] >> 3) % BLOCK_BYTES;
}

static void absorb(Context *sha, const uint8_t *data, unsigned length)
{
    unsigned held = pending_bytes(sha), taken = 0;
    uint32_t bits = (uint32_t)length << 3;

    sha->bits[1] += bits;
    if (sha->bits[1] < bits)
        sha->bits[0]++;
    if (held + length >= BLOCK_BYTES) {
        taken = BLOCK_BYTES - held;
        memcpy(sha->pending + held, data, taken);
        compress(sha->h, sha->pending);
        for (held = 0; length - taken >= BLOCK_BYTES; taken += BLOCK_BYTES)
            compress(sha->h, data + taken);
    }
    memcpy(sha->pending + held, data + taken, length - taken);
}

Status guest_setup(Context *sha, const Parameters *parameters)
{
    (void)parameters;
    sha->bits[0] = sha->bits[1] = 0;
    for (unsigned i = 0; i < 5; i++)
        sha->h[i] = MD4_INITIAL[i];
    return STATUS_OK;
}

Status guest_process(Context *sha, uint8_t *data, uint32_t length)
{
    absorb(sha, data, length);
    return STATUS_OK;
}

/* The padding goes one byte a call. */
Status guest_finish(Context *sha, uint8_t *digest)
{
    static const uint8_t first = 0x80, later = 0;
    const uint32_t length[2] = {sha->bits[0], sha->bits[1]};

    absorb(sha, &first, 1);
    while (pending_bytes(sha) != BLOCK_BYTES - LENGTH_BYTES)
        absorb(sha, &later, 1);
    absorb(sha, (const uint8_t *)length, LENGTH_BYTES);
    for (unsigned i = 0; i < 5; i++)
        store32_be(digest + 4 * i, sha->h[i]);
    return STATUS_OK;
}
