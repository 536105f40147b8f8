/* The fastest AES: the tables and the key schedule for aes_tuned.S, which explains their shapes. */
#include "block/aes_columns.h"
#include "block/pinned_table.h"
#include <stdbool.h>

#define BLOCK_BYTES 16
#define STACK_BYTES 384

/* A line of the wide table has three words for encryption, three for decryption, and a gap. The
 * last line has no gap, which lets the table fit a resource. */
enum { LINE_WORDS = 64, DIRECTION_WORDS = 3, MIDDLE = 128 };

#define WIDE_WORDS(at, column, value) [at] = column(value, 0), column(value, 2), (uint32_t)value << 24,
#define WIDE_ENTRIES(x, s, unused) \
    WIDE_WORDS(x * LINE_WORDS, MIXED, s) WIDE_WORDS(s * LINE_WORDS + DIRECTION_WORDS, UNMIXED, x)
IN_RESOURCE(1) static const uint32_t wide_table[] = {AES_SBOX(WIDE_ENTRIES, 0)};

static const struct NarrowTables {
    uint32_t row_1[256], row_3[256];
    uint8_t sbox[256];
} narrow_tables[2] = {
    {{AES_SBOX(ROUND_ENTRY, 1)}, {AES_SBOX(ROUND_ENTRY, 3)}, {AES_SBOX(SBOX_ENTRY, 0)}},
    {{AES_SBOX(INVERSE_ROUND_ENTRY, 1)}, {AES_SBOX(INVERSE_ROUND_ENTRY, 3)}, {AES_SBOX(INVERSE_SBOX_ENTRY, 0)}},
};

/* The assembly knows this layout, as far as `keys`. */
typedef struct {
    const uint32_t *wide, *row_1, *row_3;
    const uint8_t *sbox;
    uint16_t rounds, decrypt;
    uint32_t keys[MAX_KEY_WORDS];
    PinnedTable pinned;
} Schedule;

void aes_run_blocks(const Schedule *schedule, void *first, const void *limit, void *chain);

/* Returns the number of rounds. */
static unsigned expand_key(uint32_t *words, const Bytes *key, const uint8_t *sbox)
{
    unsigned key_words = key->length / 4, rounds = key_words + 6, constant = 1;

    for (unsigned i = 0; i < key_words; i++)
        words[i] = load32_be(key->data + 4 * i);
    uint32_t word = words[key_words - 1];
    for (unsigned i = key_words, phase = 0; i < 4 * (rounds + 1); i++) {
        if (phase == 0) {
            word = rotl32(SUBSTITUTED(sbox, word, word, word, word), 8) ^ (uint32_t)constant << 24;
            constant = TIMES_2(constant);
        } else if (phase == 4 && key_words == 8) {
            word = SUBSTITUTED(sbox, word, word, word, word);
        }
        words[i] = word ^= words[i - key_words];
        if (++phase == key_words)
            phase = 0;
    }
    return rounds;
}

/* Decryption takes the round keys from last to first. */
INLINE void reverse_round_keys(uint32_t *words, unsigned rounds)
{
    for (uint32_t *low = words, *high = words + 4 * rounds; low < high; low += 4, high -= 4) {
        for (unsigned i = 0; i < 4; i++) {
            uint32_t held = low[i];
            low[i] = high[i];
            high[i] = held;
        }
    }
}

static Status block_set_key(Schedule *schedule, const Parameters *parameters, bool decrypt)
{
    const struct NarrowTables *narrow = &narrow_tables[decrypt];
    uint32_t *keys = schedule->keys;
    unsigned rounds = expand_key(keys, &parameters->key, narrow_tables[0].sbox);

    if (decrypt) {
        reverse_round_keys(keys, rounds);
        for (unsigned i = 4; i < 4 * rounds; i++)
            keys[i] = unmix_column(keys[i]);
        for (uint32_t *key = keys; key <= keys + 4 * rounds; key += 4) {
            uint32_t held = key[1];
            key[1] = key[3];
            key[3] = held;
        }
    }
    for (unsigned i = 0; i < 4 * rounds; i++)
        keys[i] ^= 0x80808080;

    schedule->wide = schedule->pinned.words + MIDDLE * LINE_WORDS + decrypt * DIRECTION_WORDS;
    schedule->row_1 = narrow->row_1 + MIDDLE;
    schedule->row_3 = narrow->row_3 + MIDDLE;
    schedule->sbox = narrow->sbox + MIDDLE;
    schedule->rounds = rounds;
    schedule->decrypt = decrypt;
    return STATUS_OK;
}

#define BLOCK_RUN aes_run_blocks
#define block_encrypt(schedule, block) aes_run_blocks(schedule, block, block + BLOCK_BYTES, NULL)
#define block_decrypt block_encrypt
#include "block/modes.h"

Status guest_prepare(Context *context, const Parameters *parameters)
{
    return pin_table(&context->schedule.pinned, 1, parameters);
}

Status guest_release(Context *context, const Parameters *parameters)
{
    (void)parameters;
    unpin_table(&context->schedule.pinned);
    return STATUS_OK;
}
