/* Blowfish with 16 rounds (Schneier, Fast Software Encryption 1993). */
#include <guest.h>
#include <stdbool.h>
#include <string.h>

#include "block/blowfish_pi.h"

#define BLOCK_BYTES 8
#define STACK_BYTES 256

enum { ROUNDS = 16 };

typedef union {
    struct {
        uint32_t p[ROUNDS + 2], s[4][256];
    };
    uint32_t all[PI_WORDS];
} Schedule;

INLINE uint32_t round_function(const Schedule *blowfish, uint32_t x)
{
    uint32_t sum = blowfish->s[0][(uint8_t)(x >> 24)] + blowfish->s[1][(uint8_t)(x >> 16)];
    return (sum ^ blowfish->s[2][(uint8_t)(x >> 8)]) + blowfish->s[3][(uint8_t)x];
}

static void block_encrypt(Schedule *blowfish, uint8_t *block)
{
    uint32_t *words = (uint32_t *)block, left = words[0], right = words[1];
    const uint32_t *p = blowfish->p;

    for (unsigned round = 0; round < ROUNDS; round += 2) {
        left ^= *p++;
        right ^= round_function(blowfish, left) ^ *p++;
        left ^= round_function(blowfish, right);
    }
    words[0] = right ^ p[1];
    words[1] = left ^ p[0];
}

/* Only the order of the P-array differs. */
#define block_decrypt block_encrypt

static Status block_set_key(Schedule *blowfish, const Parameters *parameters, bool decrypt)
{
    uint32_t block[2] = {0, 0};

    memcpy(blowfish->all, PI_FRACTION, sizeof PI_FRACTION);
    for (unsigned i = 0; i < sizeof blowfish->p; i++)
        ((uint8_t *)blowfish->p)[i] ^= parameters->key.data[i % (unsigned)parameters->key.length];
    for (unsigned i = 0; i < PI_WORDS; i += 2) {
        block_encrypt(blowfish, (uint8_t *)block);
        blowfish->all[i] = block[0];
        blowfish->all[i + 1] = block[1];
    }
    for (unsigned first = 0, last = ROUNDS + 1; decrypt && first < last; first++, last--) {
        uint32_t held = blowfish->p[first];
        blowfish->p[first] = blowfish->p[last];
        blowfish->p[last] = held;
    }
    return STATUS_OK;
}

#include "block/modes.h"
