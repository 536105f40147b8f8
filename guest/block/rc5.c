/* RC5 with 32-bit words, after the listing of Olson and Yu, section 2.2. */
#include "block/rc_schedule.h"
#include <stdbool.h>

#define BLOCK_BYTES 8
#define STACK_BYTES 448

enum { OPTION_ROUNDS = 0, MAX_ROUNDS = 255 };

typedef struct {
    unsigned rounds;
    uint32_t table[2 * MAX_ROUNDS + 2];
} Schedule;

static Status block_set_key(Schedule *schedule, const Parameters *parameters, bool decrypt)
{
    (void)decrypt;
    schedule->rounds = parameters->option[OPTION_ROUNDS];
    expand_key(schedule->table, 2 * schedule->rounds + 2, &parameters->key);
    return STATUS_OK;
}

static void block_encrypt(Schedule *schedule, uint8_t *block)
{
    const uint32_t *s = schedule->table;
    uint32_t a = load32_le(block) + s[0], b = load32_le(block + 4) + s[1];

    for (unsigned i = 1; i <= schedule->rounds; i++) {
        a = rotate_left(a ^ b, b) + s[2 * i];
        b = rotate_left(b ^ a, a) + s[2 * i + 1];
    }
    store32_le(block, a);
    store32_le(block + 4, b);
}

static void block_decrypt(Schedule *schedule, uint8_t *block)
{
    const uint32_t *s = schedule->table;
    uint32_t a = load32_le(block), b = load32_le(block + 4);

    for (unsigned i = schedule->rounds; i > 0; i--) {
        b = rotate_right(b - s[2 * i + 1], a) ^ a;
        a = rotate_right(a - s[2 * i], b) ^ b;
    }
    store32_le(block, a - s[0]);
    store32_le(block + 4, b - s[1]);
}

#include "block/modes.h"
