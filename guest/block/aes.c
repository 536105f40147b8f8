/* Rijndael in the shape of Brian Gladman's code, with the choices of Wong et al., section 5.1:
 *
 *     ROUND_TABLES          0, 1 or 4 tables for a round
 *     LAST_ROUND_TABLES     0, 1 or 4 for the last round
 *     INVERSE_KEY_TABLES    0, 1 or 4 for decryption's key schedule
 *     PARTIAL_UNROLL        two rounds a loop; UNROLL has no loop
 *
 * One table stands in for four through rotations. As in the paper, a round calls no routine. */
#ifndef LAST_ROUND_TABLES
#define LAST_ROUND_TABLES 0
#endif
#ifndef INVERSE_KEY_TABLES
#define INVERSE_KEY_TABLES 0
#endif

#include "block/aes_columns.h"
#include "block/aes_storage.h"
#include <stdbool.h>

#define BLOCK_BYTES 16
#define STACK_BYTES 512

/* The key expansion works in whole key lengths, so it may run a few words over. */
enum { SCHEDULE_WORDS = 64 };

typedef struct {
    uint32_t encryption_keys[SCHEDULE_WORDS], decryption_keys[SCHEDULE_WORDS];
    uint32_t rounds;
    unsigned direction; /* 0 or INVERSE */
    Tables tables;
} Schedule;

#define TABLE(id) table_address(&schedule->tables, id)

/* Declares the pointers name0 to name3 to a group of tables. */
#define POINT_AT(name, first)                                                                 \
    __attribute__((unused)) const uint32_t *name##0 = TABLE(first), *name##1 = TABLE(first + 1), \
                                           *name##2 = TABLE(first + 2), *name##3 = TABLE(first + 3)

/* Sums the entries for row n of column `cn`, in a group of one or four tables. */
#define LOOK_UP(count, name, c0, c1, c2, c3)                                                                 \
    (count == 4 ? name##0 [BYTE(c0, 0)] ^ name##1 [BYTE(c1, 1)] ^ name##2 [BYTE(c2, 2)] ^ name##3 [BYTE(c3, 3)] \
                : name##0 [BYTE(c0, 0)] ^ rotr32(name##0 [BYTE(c1, 1)], 8) ^                                 \
                      rotr32(name##0 [BYTE(c2, 2)], 16) ^ rotr32(name##0 [BYTE(c3, 3)], 24))

#define COLUMN(...)                                             \
    (ROUND_TABLES ? LOOK_UP(ROUND_TABLES, round, __VA_ARGS__)   \
     : inverse    ? unmix_column(SUBSTITUTED(sbox, __VA_ARGS__)) \
                  : mix_column(SUBSTITUTED(sbox, __VA_ARGS__)))

#define LAST_COLUMN(...) \
    (LAST_ROUND_TABLES ? LOOK_UP(LAST_ROUND_TABLES, last, __VA_ARGS__) : SUBSTITUTED(sbox, __VA_ARGS__))

/* ShiftRow is the choice of columns: rows 1 and 3 move the other way in decryption. */
#define SHIFTED(column, c0, c1, c2, c3) (inverse ? column(c0, c3, c2, c1) : column(c0, c1, c2, c3))

#define STEP(column, to, from)                                                \
    do {                                                                      \
        to[0] = SHIFTED(column, from[0], from[1], from[2], from[3]) ^ key[0]; \
        to[1] = SHIFTED(column, from[1], from[2], from[3], from[0]) ^ key[1]; \
        to[2] = SHIFTED(column, from[2], from[3], from[0], from[1]) ^ key[2]; \
        to[3] = SHIFTED(column, from[3], from[0], from[1], from[2]) ^ key[3]; \
        key += 4;                                                             \
    } while (0)

#define COPY_STATE(to, from) (to[0] = from[0], to[1] = from[1], to[2] = from[2], to[3] = from[3])

#define TWO_ROUNDS()        \
    do {                    \
        STEP(COLUMN, b, a); \
        STEP(COLUMN, a, b); \
    } while (0)

/* Decryption is FIPS 197's equivalent inverse cipher, which has the same shape. */
INLINE void run_rounds(const Schedule *schedule, uint32_t *block, const bool inverse)
{
    const uint8_t *sbox = TABLE(SBOX + inverse * INVERSE);
    POINT_AT(round, ROUND + inverse * INVERSE);
    const uint32_t *key = inverse ? schedule->decryption_keys : schedule->encryption_keys;
    uint32_t a[4], b[4];

    a[0] = block[0] ^ key[0], a[1] = block[1] ^ key[1], a[2] = block[2] ^ key[2], a[3] = block[3] ^ key[3];
    key += 4;
#if defined UNROLL
    if (schedule->rounds > 12)
        TWO_ROUNDS();
    if (schedule->rounds > 10)
        TWO_ROUNDS();
    TWO_ROUNDS();
    TWO_ROUNDS();
    TWO_ROUNDS();
    TWO_ROUNDS();
    STEP(COLUMN, b, a);
#elif defined PARTIAL_UNROLL
    for (uint32_t done = 2; done < schedule->rounds; done += 2)
        TWO_ROUNDS();
    STEP(COLUMN, b, a);
#else
    uint32_t done = 1;
    do {
        STEP(COLUMN, b, a);
        COPY_STATE(a, b);
    } while (++done < schedule->rounds);
#endif
    POINT_AT(last, LAST_ROUND + inverse * INVERSE);
    STEP(LAST_COLUMN, a, b);
    COPY_STATE(block, a);
}

static void block_encrypt(Schedule *schedule, uint8_t *block)
{
    run_rounds(schedule, (uint32_t *)block, false);
}

static void block_decrypt(Schedule *schedule, uint8_t *block)
{
    run_rounds(schedule, (uint32_t *)block, true);
}

#define SUBSTITUTED_WORD(word) SUBSTITUTED(sbox, word, word, word, word)

/* Makes the first four words of the next key length, in a schedule for keys of `n` words. */
#define NEXT_FOUR(n)                                                                       \
    (w[n] = w[0] ^ rotl32(SUBSTITUTED_WORD(w[n - 1]), 8) ^ *constant++, w[n + 1] = w[1] ^ w[n], \
     w[n + 2] = w[2] ^ w[n + 1], w[n + 3] = w[3] ^ w[n + 2])

/* Each key size has its own loop, which makes one key length a pass. */
static void expand_key(Schedule *schedule, const Bytes *key)
{
    static const uint32_t constants[] = {0x01000000, 0x02000000, 0x04000000, 0x08000000, 0x10000000,
                                         0x20000000, 0x40000000, 0x80000000, 0x1B000000, 0x36000000};
    const uint32_t *constant = constants;
    const uint8_t *sbox = TABLE(SBOX);
    unsigned key_words = key->length / 4;
    uint32_t *w = schedule->encryption_keys;
    const uint32_t *end = w + 4 * (key_words + 7) - key_words;

    schedule->rounds = key_words + 6;
    for (unsigned i = 0; i < key_words; i++)
        w[i] = ((const uint32_t *)key->data)[i];
    if (key_words == 4) {
        for (; w < end; w += 4)
            NEXT_FOUR(4);
    } else if (key_words == 6) {
        for (; w < end; w += 6)
            NEXT_FOUR(6), w[10] = w[4] ^ w[9], w[11] = w[5] ^ w[10];
    } else {
        for (; w < end; w += 8) {
            NEXT_FOUR(8);
            w[12] = w[4] ^ SUBSTITUTED_WORD(w[11]);
            w[13] = w[5] ^ w[12], w[14] = w[6] ^ w[13], w[15] = w[7] ^ w[14];
        }
    }
}

/* Decryption takes the round keys from last to first. */
static void invert_keys(Schedule *schedule)
{
    const uint32_t *from = schedule->encryption_keys;
    uint32_t *to = schedule->decryption_keys + 4 * (unsigned)schedule->rounds;

    lock_tables(&schedule->tables, INVERSE_KEY, INVERSE_KEY_TABLES);
    POINT_AT(unmix, INVERSE_KEY);
    COPY_STATE(to, from);
    for (unsigned round = schedule->rounds - 1; round > 0; round--) {
        from += 4;
        to = schedule->decryption_keys + 4 * round;
        for (unsigned i = 0; i < 4; i++) {
            uint32_t key = from[i];
            to[i] = INVERSE_KEY_TABLES ? LOOK_UP(INVERSE_KEY_TABLES, unmix, key, key, key, key) : unmix_column(key);
        }
    }
    from += 4;
    COPY_STATE(schedule->decryption_keys, from);
    unlock_tables(&schedule->tables, INVERSE_KEY, INVERSE_KEY_TABLES);
}

static Status block_set_key(Schedule *schedule, const Parameters *parameters, bool decrypt)
{
    lock_tables(&schedule->tables, SBOX, 1);
    expand_key(schedule, &parameters->key);
    unlock_tables(&schedule->tables, SBOX, 1);
    schedule->direction = decrypt ? INVERSE : 0;
    if (decrypt)
        invert_keys(schedule);
    return STATUS_OK;
}

/* Locks or unlocks the tables that the rounds read. */
#define FOR_ROUND_TABLES(action, schedule)                                                 \
    do {                                                                                   \
        action(&(schedule)->tables, (schedule)->direction + SBOX, !LAST_ROUND_TABLES);     \
        action(&(schedule)->tables, (schedule)->direction + ROUND, ROUND_TABLES);          \
        action(&(schedule)->tables, (schedule)->direction + LAST_ROUND, LAST_ROUND_TABLES); \
    } while (0)
#define BLOCK_LOCK(schedule) FOR_ROUND_TABLES(lock_tables, schedule)
#define BLOCK_UNLOCK(schedule) FOR_ROUND_TABLES(unlock_tables, schedule)

#include "block/modes.h"

Status guest_prepare(Context *context, const Parameters *parameters)
{
    return open_tables(&context->schedule.tables, parameters);
}

Status guest_release(Context *context, const Parameters *parameters)
{
    (void)parameters;
    close_tables(&context->schedule.tables);
    return STATUS_OK;
}
