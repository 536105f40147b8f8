/* FEAL-N and, with a 16-byte key, FEAL-NX (Miyaguchi, Crypto '90). Its round function works on bytes. */
#include <guest.h>
#include <stdbool.h>

#include "block/byte_rotate.h"

#define BLOCK_BYTES 8
#define STACK_BYTES 256

enum { OPTION_ROUNDS, MOST_ROUNDS = 32 };

typedef union {
    uint32_t word;
    uint8_t bytes[4];
} Half;

typedef struct {
    unsigned rounds;
    /* Two bytes for each round, then two words for the plaintext and two for the ciphertext. */
    Half subkeys[MOST_ROUNDS / 2 + 4];
} Schedule;

INLINE uint8_t s_box(uint8_t x, uint8_t y, uint8_t delta)
{
    uint8_t sum = x + y + delta;
    return rotl8(sum, 2);
}

/* The two functions of the design differ only in where their second argument enters. */
INLINE uint32_t round_function(Half a, const uint8_t subkey[2])
{
    uint8_t right = a.bytes[2] ^ a.bytes[3] ^ subkey[1];
    Half u;

    u.bytes[1] = s_box(a.bytes[0] ^ a.bytes[1] ^ subkey[0], right, 1);
    u.bytes[2] = s_box(right, u.bytes[1], 0);
    u.bytes[0] = s_box(a.bytes[0], u.bytes[1], 0);
    u.bytes[3] = s_box(a.bytes[3], u.bytes[2], 1);
    return u.word;
}

static uint32_t key_function(Half a, Half b)
{
    uint8_t right = a.bytes[2] ^ a.bytes[3];
    Half u;

    u.bytes[1] = s_box(a.bytes[0] ^ a.bytes[1], right ^ b.bytes[0], 1);
    u.bytes[2] = s_box(right, u.bytes[1] ^ b.bytes[1], 0);
    u.bytes[0] = s_box(a.bytes[0], u.bytes[1] ^ b.bytes[2], 0);
    u.bytes[3] = s_box(a.bytes[3], u.bytes[2] ^ b.bytes[3], 1);
    return u.word;
}

static Status block_set_key(Schedule *feal, const Parameters *parameters, bool decrypt)
{
    const uint32_t *key = (const uint32_t *)parameters->key.data;
    uint32_t oldest = 0, older = key[0], last = key[1], extension[3] = {0};

    (void)decrypt;
    if (parameters->key.length == 16)
        extension[0] = key[2] ^ key[3], extension[1] = key[2], extension[2] = key[3];
    feal->rounds = parameters->option[OPTION_ROUNDS];
    for (unsigned i = 0; i < feal->rounds / 2 + 4; i++) {
        feal->subkeys[i].word = key_function((Half){older}, (Half){last ^ oldest ^ extension[i % 3]});
        oldest = older, older = last, last = feal->subkeys[i].word;
    }
    return STATUS_OK;
}

static void run_rounds(const Schedule *feal, uint32_t words[2], bool decrypt)
{
    const Half *masks = feal->subkeys + feal->rounds / 2;
    const Half *before = decrypt ? masks + 2 : masks, *after = decrypt ? masks : masks + 2;
    const uint8_t *subkey = decrypt ? (const uint8_t *)masks - 2 : (const uint8_t *)feal->subkeys;
    int stride = decrypt ? -2 : 2;
    uint32_t left = words[0] ^ before[0].word, right = words[1] ^ before[1].word ^ left;

    for (unsigned round = 0; round < feal->rounds; round += 2) {
        left ^= round_function((Half){right}, subkey);
        subkey += stride;
        right ^= round_function((Half){left}, subkey);
        subkey += stride;
    }
    words[0] = right ^ after[0].word;
    words[1] = left ^ right ^ after[1].word;
}

#define block_encrypt(feal, block) run_rounds(feal, (uint32_t *)(block), false)
#define block_decrypt(feal, block) run_rounds(feal, (uint32_t *)(block), true)

#include "block/modes.h"
