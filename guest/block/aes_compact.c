/* AES in the shape of MIRACL's, which CryptoPalm ported (its section 3.3). Columns are little-endian
 * words, packed and unpacked by calls. That it had one table each way, and not four, is our guess. */
#include "block/aes_logarithms.h"
#include <guest.h>
#include <stdbool.h>

#define BLOCK_BYTES 16
#define STACK_BYTES 384

enum { MAX_KEY_WORDS = 60 };

typedef struct {
    int rounds;
    uint32_t encryption_keys[MAX_KEY_WORDS], decryption_keys[MAX_KEY_WORDS];
} Schedule;

#define REVERSED(word) ((word) >> 24 | ((word) >> 8 & 0xFF00) | ((word) & 0xFF00) << 8 | (word) << 24)
#define FORWARD_ENTRY(x, s, unused) [x] = REVERSED(MIXED(s, 0)),
#define BACKWARD_ENTRY(x, s, unused) [s] = REVERSED(UNMIXED(x, 0)),

static const uint8_t sbox[256] = {AES_SBOX(SBOX_ENTRY, 0)}, inverse_sbox[256] = {AES_SBOX(INVERSE_SBOX_ENTRY, 0)};
static const uint32_t forward[256] = {AES_SBOX(FORWARD_ENTRY, 0)}, backward[256] = {AES_SBOX(BACKWARD_ENTRY, 0)};
static const Logarithms field = LOGARITHMS;

static uint32_t pack(const uint8_t *bytes)
{
    return load32_le(bytes);
}

static void unpack(uint8_t *bytes, uint32_t column)
{
    store32_le(bytes, column);
}

static uint32_t substitute(uint32_t column)
{
    uint8_t bytes[4];

    unpack(bytes, column);
    for (int row = 0; row < 4; row++)
        bytes[row] = sbox[bytes[row]];
    return pack(bytes);
}

static uint8_t field_product(uint8_t a, uint8_t b)
{
    return a != 0 && b != 0 ? field.antilog[(field.log[a] + field.log[b]) % 255] : 0;
}

static uint8_t inner_product(uint32_t row, uint32_t column)
{
    uint8_t left[4], right[4], sum = 0;

    unpack(left, row);
    unpack(right, column);
    for (int i = 0; i < 4; i++)
        sum ^= field_product(left[i], right[i]);
    return sum;
}

/* Each row of InvMixColumns' matrix is the one above it, turned by one place. */
static uint32_t unmix(uint32_t column)
{
    uint32_t coefficients = 0x090D0B0E;
    uint8_t bytes[4];

    for (int row = 0; row < 4; row++, coefficients = rotl32(coefficients, 8))
        bytes[row] = inner_product(coefficients, column);
    return pack(bytes);
}

/* Makes the keys for both directions, whichever is wanted. */
static Status block_set_key(Schedule *schedule, const Parameters *parameters, bool decrypt)
{
    int key_words = parameters->key.length / 4, last = 4 * (key_words + 6);
    uint32_t *keys = schedule->encryption_keys;
    unsigned constant = 1;

    (void)decrypt;
    schedule->rounds = key_words + 6;
    for (int i = 0; i < key_words; i++)
        keys[i] = pack(parameters->key.data + 4 * i);
    for (int i = key_words, phase = 0; i < last + 4; i++) {
        uint32_t word = keys[i - 1];
        if (phase == 0) {
            word = substitute(rotr32(word, 8)) ^ constant;
            constant = TIMES_2(constant);
        } else if (phase == 4 && key_words == 8) {
            word = substitute(word);
        }
        keys[i] = keys[i - key_words] ^ word;
        if (++phase == key_words)
            phase = 0;
    }

    for (int first = 0; first <= last; first += 4) {
        for (int i = 0; i < 4; i++) {
            uint32_t key = keys[first + i];
            schedule->decryption_keys[last - first + i] = first == 0 || first == last ? key : unmix(key);
        }
    }
    return STATUS_OK;
}

/* The table's entry for one row of column `c`, after ShiftRows. */
#define ENTRY(table, c, row) (uint32_t)table[(uint8_t)(from[((c) + (row) * shift) % 4] >> 8 * (row))]

#define COLUMN(table, c)                                                                              \
    (to[c] = keys[next++] ^ ENTRY(table, c, 0) ^ rotl32(ENTRY(table, c, 1), 8) ^ rotl32(ENTRY(table, c, 2), 16) ^ \
             rotl32(ENTRY(table, c, 3), 24))

#define ROUND(table) (COLUMN(table, 0), COLUMN(table, 1), COLUMN(table, 2), COLUMN(table, 3))

INLINE void run_rounds(const uint32_t *keys, int rounds, uint8_t *block, const bool inverse)
{
    const uint32_t *round_table = inverse ? backward : forward;
    const uint8_t *last_table = inverse ? inverse_sbox : sbox;
    const int shift = inverse ? 3 : 1;
    uint32_t one[4], other[4], *from = one, *to = other;
    int next = 0;

    for (int c = 0; c < 4; c++)
        from[c] = pack(block + 4 * c) ^ keys[next++];
    for (int round = 1; round < rounds; round++) {
        ROUND(round_table);
        uint32_t *held = from;
        from = to;
        to = held;
    }
    ROUND(last_table);
    for (int c = 0; c < 4; c++) {
        unpack(block + 4 * c, to[c]);
        from[c] = to[c] = 0;
    }
}

static void block_encrypt(Schedule *schedule, uint8_t *block)
{
    run_rounds(schedule->encryption_keys, schedule->rounds, block, false);
}

static void block_decrypt(Schedule *schedule, uint8_t *block)
{
    run_rounds(schedule->decryption_keys, schedule->rounds, block, true);
}

#include "block/modes.h"
