/* Rijndael on 32-bit columns, with the choices of Wong et al., section 5.1:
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

typedef struct {
    uint32_t keys[MAX_KEY_WORDS];
    unsigned rounds;
    unsigned direction; /* 0 or INVERSE */
    Tables tables;
} Schedule;

/* Declares the pointers name0 to name3 to a group of tables. */
#define POINT_AT(name, first)                                                                              \
    __attribute__((unused)) const uint32_t *name##0 = schedule->tables.address[first],                     \
        *name##1 = schedule->tables.address[first + 1], *name##2 = schedule->tables.address[first + 2], \
        *name##3 = schedule->tables.address[first + 3]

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

#define STEP(column, to, from)                                                 \
    do {                                                                       \
        to##0 = SHIFTED(column, from##0, from##1, from##2, from##3) ^ key[0]; \
        to##1 = SHIFTED(column, from##1, from##2, from##3, from##0) ^ key[1]; \
        to##2 = SHIFTED(column, from##2, from##3, from##0, from##1) ^ key[2]; \
        to##3 = SHIFTED(column, from##3, from##0, from##1, from##2) ^ key[3]; \
        key += 4;                                                              \
    } while (0)

#define TWO_ROUNDS()        \
    do {                    \
        STEP(COLUMN, b, a); \
        STEP(COLUMN, a, b); \
    } while (0)

/* Decryption is FIPS 197's equivalent inverse cipher, which has the same shape. */
INLINE void run_rounds(const Schedule *schedule, uint32_t *block, const bool inverse)
{
    const uint8_t *sbox = schedule->tables.address[SBOX + inverse * INVERSE];
    POINT_AT(round, ROUND + inverse * INVERSE);
    const uint32_t *key = schedule->keys;
    uint32_t a0 = block[0] ^ key[0], a1 = block[1] ^ key[1], a2 = block[2] ^ key[2], a3 = block[3] ^ key[3];
    uint32_t b0, b1, b2, b3;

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
    for (unsigned left = schedule->rounds; left > 2; left -= 2)
        TWO_ROUNDS();
    STEP(COLUMN, b, a);
#else
    unsigned left = schedule->rounds;
    do {
        STEP(COLUMN, b, a);
        a0 = b0, a1 = b1, a2 = b2, a3 = b3;
    } while (--left > 1);
#endif
    POINT_AT(last, LAST_ROUND + inverse * INVERSE);
    STEP(LAST_COLUMN, a, b);
    block[0] = a0, block[1] = a1, block[2] = a2, block[3] = a3;
}

static void block_encrypt(Schedule *schedule, uint8_t *block)
{
    run_rounds(schedule, (uint32_t *)block, false);
}

static void block_decrypt(Schedule *schedule, uint8_t *block)
{
    run_rounds(schedule, (uint32_t *)block, true);
}

static void invert_keys(Schedule *schedule)
{
    reverse_round_keys(schedule->keys, schedule->rounds);
    lock_tables(&schedule->tables, INVERSE_KEY, INVERSE_KEY_TABLES);
    POINT_AT(unmix, INVERSE_KEY);
    for (unsigned i = 4; i < 4 * schedule->rounds; i++) {
        uint32_t key = schedule->keys[i];
        schedule->keys[i] =
            INVERSE_KEY_TABLES ? LOOK_UP(INVERSE_KEY_TABLES, unmix, key, key, key, key) : unmix_column(key);
    }
    unlock_tables(&schedule->tables, INVERSE_KEY, INVERSE_KEY_TABLES);
}

static Status block_set_key(Schedule *schedule, const Parameters *parameters, bool decrypt)
{
    lock_tables(&schedule->tables, SBOX, 1);
    schedule->rounds = expand_key(schedule->keys, &parameters->key, schedule->tables.address[SBOX]);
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
