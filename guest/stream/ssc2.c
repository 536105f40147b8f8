/* SSC2 (Zhang, Carroll and Chan, FSE 2000), RECONSTRUCTED: neither the design paper nor a test
 * vector was at hand, so this may not interoperate with the original. docs/guests.md has the
 * definition used.
 *
 * The structure is that of Wong et al., section 4.1: master key generation, then one keystream
 * word for each word of the message. KEYSTREAM_ONLY stores the words in place of the message, and
 * PORTABLE takes the message a byte at a time, as code for either byte order must. */
#include <guest.h>

enum { RING = 17, SHORT_LAG = 5 };

struct Context {
    uint32_t s1, s2, s3, s4; /* the LFSR, newest word first */
    uint32_t ring[RING + 1]; /* the lagged-Fibonacci generator, counted from 1 */
    unsigned p, q;           /* its oldest word, and the one that is added to it */
};

GUEST_NEEDS(sizeof(Context), 256);

INLINE uint32_t swap_halves(uint32_t x)
{
    return rotl32(x, 16);
}

INLINE void clock_lfsr(Context *ssc2)
{
    uint32_t newest = ssc2->s2 ^ ssc2->s3 << 31 ^ ssc2->s4 >> 1;

    ssc2->s4 = ssc2->s3;
    ssc2->s3 = ssc2->s2;
    ssc2->s2 = ssc2->s1;
    ssc2->s1 = newest;
}

INLINE uint32_t filter(const Context *ssc2)
{
    uint32_t u = ssc2->s4 | 1;
    uint32_t a = ssc2->s1 + u;
    uint32_t v = a < u ? ssc2->s2 ^ u : ssc2->s2;
    uint32_t b = swap_halves(a) + v;

    return b + (ssc2->s2 ^ ssc2->s3) + (b < v);
}

/* Replaces the ring's oldest word, and returns the new one. */
INLINE uint32_t step_ring(Context *ssc2)
{
    uint32_t newest = ssc2->ring[ssc2->p] += ssc2->ring[ssc2->q];

    if (--ssc2->p == 0)
        ssc2->p = RING;
    if (--ssc2->q == 0)
        ssc2->q = RING;
    return newest;
}

static uint32_t next_word(Context *ssc2)
{
    uint32_t oldest = ssc2->ring[ssc2->p];
    unsigned selector = step_ring(ssc2) >> 28;

    clock_lfsr(ssc2);
    return filter(ssc2) ^ (swap_halves(oldest) + ssc2->ring[1 + (ssc2->p + selector) % 16]);
}

#ifdef ASSEMBLY
/* In ssc2_tuned.S, which knows the layout of the context. */
void stir_lfsr(Context *ssc2);
void run_laps(Context *ssc2, uint8_t *data, unsigned laps);

enum { LAP_BYTES = 4 * RING };

static void run_odd_laps(Context *ssc2, uint8_t *data, unsigned laps)
{
    for (; laps > 0; laps--, data += LAP_BYTES) {
        uint8_t keystream[LAP_BYTES] EVEN = {0};

        run_laps(ssc2, keystream, 1);
#pragma GCC unroll 68
        for (unsigned i = 0; i < LAP_BYTES; i++)
            data[i] ^= keystream[i];
    }
}
#else
INLINE void stir_lfsr(Context *ssc2)
{
    for (unsigned i = 0; i < 128; i++) {
        clock_lfsr(ssc2);
        ssc2->s1 += filter(ssc2);
    }
}
#endif

Status guest_setup(Context *ssc2, const Parameters *parameters)
{
    uint8_t key[16] EVEN;

    for (unsigned i = 0; i < sizeof key; i++)
        key[i] = parameters->key.data[i % (unsigned)parameters->key.length];
    ssc2->s1 = load32_be(key);
    ssc2->s2 = load32_be(key + 4);
    ssc2->s3 = load32_be(key + 8);
    ssc2->s4 = load32_be(key + 12);

    stir_lfsr(ssc2);
    for (unsigned i = 1; i <= RING; i++) {
        clock_lfsr(ssc2);
        ssc2->ring[i] = ssc2->s4;
        ssc2->s4 += filter(ssc2);
    }

    ssc2->p = RING;
    ssc2->q = SHORT_LAG;
    uint32_t taken = ssc2->s1;
    for (unsigned i = 0; i < 2 * RING; i++) {
        clock_lfsr(ssc2);
        step_ring(ssc2);
        uint32_t *chosen = &ssc2->ring[1 + (unsigned)(taken >> 28)];
        taken = *chosen;
        *chosen ^= ssc2->s1;
        ssc2->s1 += taken;
    }
    /* A ring of even words would not have the full period. */
    ssc2->ring[RING] |= 1;
    return STATUS_OK;
}

#ifdef KEYSTREAM_ONLY
#define COMBINE(message, keystream) (keystream)
#else
#define COMBINE(message, keystream) ((message) ^ (keystream))
#endif

Status guest_process(Context *ssc2, uint8_t *data, uint32_t length)
{
#ifdef ASSEMBLY
    /* The assembly takes whole laps of the ring, so the words before the first are done here. */
    for (; length >= 4 && ssc2->p != RING; length -= 4, data += 4)
        store32_be(data, load32_be(data) ^ next_word(ssc2));
    unsigned laps = (unsigned)length / LAP_BYTES;
    if (laps > 0)
        (is_even(data) ? run_laps : run_odd_laps)(ssc2, data, laps);
    data += LAP_BYTES * laps;
    length -= LAP_BYTES * laps;
#endif
#ifndef PORTABLE
    /* The 68000 is big-endian, so a word of the message needs no conversion. */
    if (is_even(data)) {
        for (; length >= 4; length -= 4, data += 4)
            *(uint32_t *)data = COMBINE(*(uint32_t *)data, next_word(ssc2));
    }
#endif
    for (; length >= 4; length -= 4, data += 4)
        store32_be(data, COMBINE(load32_be(data), next_word(ssc2)));

    if (length > 0) {
        uint8_t last[4] EVEN;
        store32_be(last, next_word(ssc2));
        for (unsigned i = 0; i < length; i++)
            data[i] = COMBINE(data[i], last[i]);
    }
    return STATUS_OK;
}
