/* Twofish as Olson and Yu describe it (section 2.4): every round recalculates the key-dependent
 * S-boxes from the fixed permutations, and multiplies by the MDS matrix. */
#include "block/repeat.h"
#include <guest.h>
#include <stdbool.h>

#define BLOCK_BYTES 16
#define STACK_BYTES 384

enum { ROUNDS = 16, WHITENING_WORDS = 8, SUBKEYS = WHITENING_WORDS + 2 * ROUNDS };

/* The argument L of the function h: two to four words, as bytes. */
typedef struct {
    uint8_t word[4][4];
    unsigned count;
} KeyList;

typedef struct {
    uint32_t subkeys[SUBKEYS];
    KeyList sbox_keys;
} Schedule;

/* A fixed permutation is two layers of two 4-bit boxes, each written here as 16 hexadecimal digits. */
#define NIBBLE(box, x) ((unsigned)(box##ULL >> (60 - 4 * (x))) & 15)
#define LAYER(high, low, x) \
    (NIBBLE(high, ((x) >> 4 ^ (x)) & 15) << 4 | \
     NIBBLE(low, ((x) >> 4 ^ ((x) & 15) >> 1 ^ (x) << 3 ^ (x) >> 4 << 3) & 15))
#define SWAP_NIBBLES(x) ((x) >> 4 | ((x) & 15) << 4)
#define Q0(x) \
    SWAP_NIBBLES(LAYER(0xBA5E6D90C8F32471, 0xD7F4126E9B3085CA, LAYER(0x817D6F320B59ECA4, 0xECB81235F4A6709D, x)))
#define Q1(x) \
    SWAP_NIBBLES(LAYER(0x4C75169A0ED82B3F, 0xB951C3DE647F208A, LAYER(0x28BDF76E31940AC5, 0x1E2B4C376DA5F908, x)))

static const uint8_t q[2][256] = {{REPEAT_256(Q0)}, {REPEAT_256(Q1)}};

/* Divides by x, modulo the MDS matrix's polynomial x^8 + x^6 + x^5 + x^3 + 1. */
INLINE uint8_t halve(uint8_t b)
{
    return b & 1 ? b >> 1 ^ 0x169 >> 1 : b >> 1;
}

/* The matrix has three different elements: 1, 5B = 1 + x^-2, and EF = 1 + x^-1 + x^-2. */
INLINE uint8_t times_5b(uint8_t b)
{
    return b ^ halve(halve(b));
}

INLINE uint8_t times_ef(uint8_t b)
{
    return b ^ halve(b ^ halve(b));
}

static uint32_t h(uint32_t x, const KeyList *list)
{
    /* Which permutation each byte passes before it meets word n of the list, and at the end. */
    static const uint8_t before[4][4] = {{0, 0, 1, 1}, {0, 1, 0, 1}, {1, 1, 0, 0}, {1, 0, 0, 1}};
    static const uint8_t last[4] = {1, 0, 1, 0};
    uint8_t y[4], z[4];

    store32_le(y, x);
    for (unsigned i = 0; i < 4; i++) {
        for (unsigned n = list->count; n-- > 0;)
            y[i] = q[before[n][i]][y[i]] ^ list->word[n][i];
        y[i] = q[last[i]][y[i]];
    }
    z[0] = y[0] ^ times_ef(y[1]) ^ times_5b(y[2]) ^ times_5b(y[3]);
    z[1] = times_5b(y[0]) ^ times_ef(y[1]) ^ times_ef(y[2]) ^ y[3];
    z[2] = times_ef(y[0]) ^ times_5b(y[1]) ^ y[2] ^ times_ef(y[3]);
    z[3] = times_ef(y[0]) ^ y[1] ^ times_ef(y[2]) ^ times_5b(y[3]);
    return load32_le(z);
}

/* The Reed-Solomon code's four check bytes for eight bytes of key, modulo x^8 + x^6 + x^3 + x^2 + 1. */
static void reed_solomon(uint8_t check[4], const uint8_t *key)
{
    static const uint8_t matrix[4][8] = {
        {0x01, 0xA4, 0x55, 0x87, 0x5A, 0x58, 0xDB, 0x9E},
        {0xA4, 0x56, 0x82, 0xF3, 0x1E, 0xC6, 0x68, 0xE5},
        {0x02, 0xA1, 0xFC, 0xC1, 0x47, 0xAE, 0x3D, 0x19},
        {0xA4, 0x55, 0x87, 0x5A, 0x58, 0xDB, 0x9E, 0x03},
    };

    for (unsigned row = 0; row < 4; row++) {
        check[row] = 0;
        for (unsigned column = 0; column < 8; column++) {
            unsigned multiple = key[column];
            for (unsigned factor = matrix[row][column]; factor != 0; factor >>= 1) {
                if (factor & 1)
                    check[row] ^= multiple;
                multiple = multiple & 0x80 ? multiple << 1 ^ 0x14D : multiple << 1;
            }
        }
    }
}

static Status block_set_key(Schedule *schedule, const Parameters *parameters, bool decrypt)
{
    unsigned count = parameters->key.length / 8;
    KeyList even, odd;

    (void)decrypt;
    even.count = odd.count = schedule->sbox_keys.count = count;
    for (unsigned n = 0; n < count; n++) {
        const uint8_t *key = parameters->key.data + 8 * n;
        for (unsigned i = 0; i < 4; i++) {
            even.word[n][i] = key[i];
            odd.word[n][i] = key[4 + i];
        }
        reed_solomon(schedule->sbox_keys.word[count - 1 - n], key);
    }
    for (unsigned i = 0; i < SUBKEYS; i += 2) {
        uint32_t a = h(i * 0x01010101UL, &even), b = rotl32(h((i + 1) * 0x01010101UL, &odd), 8);
        schedule->subkeys[i] = a + b;
        schedule->subkeys[i + 1] = rotl32(a + 2 * b, 9);
    }
    return STATUS_OK;
}

/* The function F of words 0 and 1: g on each, the pseudo-Hadamard transform, and the round's keys. */
INLINE void feistel(uint32_t f[2], const Schedule *schedule, const uint32_t x[4], unsigned round)
{
    const uint32_t *keys = &schedule->subkeys[WHITENING_WORDS + 2 * round];
    uint32_t a = h(x[0], &schedule->sbox_keys), b = h(rotl32(x[1], 8), &schedule->sbox_keys);

    f[0] = a + b + keys[0];
    f[1] = a + 2 * b + keys[1];
}

/* Decryption differs in the order of the keys and the way that the one-bit rotations turn. */
INLINE void run_rounds(const Schedule *schedule, uint8_t *block, const bool decrypt)
{
    uint32_t x[4], f[2];

    for (unsigned i = 0; i < 4; i++)
        x[i] = load32_le(block + 4 * i) ^ schedule->subkeys[decrypt ? 4 + i : i];
    for (unsigned round = 0; round < ROUNDS; round++) {
        feistel(f, schedule, x, decrypt ? ROUNDS - 1 - round : round);
        f[0] = decrypt ? rotl32(x[2], 1) ^ f[0] : rotr32(x[2] ^ f[0], 1);
        f[1] = decrypt ? rotr32(x[3] ^ f[1], 1) : rotl32(x[3], 1) ^ f[1];
        x[2] = x[0], x[3] = x[1];
        x[0] = f[0], x[1] = f[1];
    }
    for (unsigned i = 0; i < 4; i++)
        store32_le(block + 4 * i, x[(i + 2) % 4] ^ schedule->subkeys[decrypt ? i : 4 + i]);
}

static void block_encrypt(Schedule *schedule, uint8_t *block)
{
    run_rounds(schedule, block, false);
}

static void block_decrypt(Schedule *schedule, uint8_t *block)
{
    run_rounds(schedule, block, true);
}

#include "block/modes.h"
