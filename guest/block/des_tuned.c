/* The fastest DES and triple DES: the tables and the key schedule for des_tuned.S. */
#include "block/des_fast.h"
#include "block/pinned_table.h"

#define BLOCK_BYTES 8
#define STACK_BYTES 384

#define SP_NAME(box, row, column, value) SP_##box##_##row##_##column = DES_SP(box, value, 3),
enum { DES_SBOXES(SP_NAME) };

/* An offset is hhhhhh00 llllll00 in binary, for the inputs of a high and a low S-box. So a table
 * fills a quarter of each line, and a second one fits beside it. All four would, but would make the
 * resource 31 bytes longer than Palm OS allows. */
enum { LINE_WORDS = 256, TABLE_WORDS = 64, MIDDLE = 32 * LINE_WORDS };

#define PAIR(at, high, box, row, column) [at + DES_INPUT(row, column)] = high | SP_##box##_##row##_##column,
#define PAIR_ROW(...)                                                                          \
    PAIR(__VA_ARGS__, 0) PAIR(__VA_ARGS__, 1) PAIR(__VA_ARGS__, 2) PAIR(__VA_ARGS__, 3)       \
    PAIR(__VA_ARGS__, 4) PAIR(__VA_ARGS__, 5) PAIR(__VA_ARGS__, 6) PAIR(__VA_ARGS__, 7)       \
    PAIR(__VA_ARGS__, 8) PAIR(__VA_ARGS__, 9) PAIR(__VA_ARGS__, 10) PAIR(__VA_ARGS__, 11)     \
    PAIR(__VA_ARGS__, 12) PAIR(__VA_ARGS__, 13) PAIR(__VA_ARGS__, 14) PAIR(__VA_ARGS__, 15)
#define PAIR_BOX(...) \
    PAIR_ROW(__VA_ARGS__, 0) PAIR_ROW(__VA_ARGS__, 1) PAIR_ROW(__VA_ARGS__, 2) PAIR_ROW(__VA_ARGS__, 3)
#define LINE(box, row, column, beside, low_box) \
    PAIR_BOX(DES_INPUT(row, column) * LINE_WORDS + beside * TABLE_WORDS, SP_##box##_##row##_##column, low_box)

#define WITH_S8(box, row, column, value) LINE(box, row, column, 0, 7)
#define WITH_S4(box, row, column, value) LINE(box, row, column, 1, 3)
#define WITH_S7(box, row, column, value) LINE(box, row, column, 0, 6)
#define WITH_S3(box, row, column, value) LINE(box, row, column, 1, 2)
IN_RESOURCE(1) static const uint32_t even_boxes[] = {DES_S6(WITH_S8) DES_S2(WITH_S4)};
IN_RESOURCE(2) static const uint32_t odd_boxes[] = {DES_S5(WITH_S7) DES_S1(WITH_S3)};

/* The assembly knows this layout, as far as `keys`. */
typedef struct {
    const uint32_t *tables[4], *keys_end;
    uint32_t keys[3 * 2 * DES_ROUNDS];
    PinnedTable pinned[2];
} Schedule;

void des_run_blocks(const Schedule *schedule, void *first, const void *limit, void *chain);

/* A key of 8 bytes makes one pass, and one of 16 or 24 makes triple DES's three. */
static Status block_set_key(Schedule *schedule, const Parameters *parameters, bool decrypt)
{
    unsigned key_bytes = parameters->key.length, passes = key_bytes == 8 ? 1 : 3;
    uint32_t *key = schedule->keys;

    for (unsigned pass = 0; pass < passes; pass++) {
        unsigned offset = 8 * (decrypt ? passes - 1 - pass : pass);
        DesKeys keys;
        des_expand_key(&keys, parameters->key.data + (offset < key_bytes ? offset : 0), decrypt != (pass == 1));
        for (unsigned round = 0; round < DES_ROUNDS; round++) {
            *key++ = keys.round[round].even << 2 ^ 0x80008000;
            *key++ = rotl32(keys.round[round].odd << 2 ^ 0x80008000, 4);
        }
    }
    schedule->keys_end = key;
    return STATUS_OK;
}

#define BLOCK_RUN des_run_blocks
#define block_encrypt(schedule, block) des_run_blocks(schedule, block, block + BLOCK_BYTES, NULL)
#define block_decrypt block_encrypt
#include "block/modes.h"

Status guest_prepare(Context *context, const Parameters *parameters)
{
    Schedule *schedule = &context->schedule;

    for (unsigned i = 0; i < 2; i++) {
        if (pin_table(&schedule->pinned[i], 1 + i, parameters) != STATUS_OK)
            return STATUS_FAILED;
        schedule->tables[2 * i] = schedule->pinned[i].words + MIDDLE;
        schedule->tables[2 * i + 1] = schedule->pinned[i].words + MIDDLE + TABLE_WORDS;
    }
    return STATUS_OK;
}

Status guest_release(Context *context, const Parameters *parameters)
{
    (void)parameters;
    unpin_table(&context->schedule.pinned[1]);
    unpin_table(&context->schedule.pinned[0]);
    return STATUS_OK;
}
