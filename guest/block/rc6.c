/* RC6-32/20, after the listing of Olson and Yu, section 2.3. */
#include "block/rc_schedule.h"
#include <stdbool.h>

#define BLOCK_BYTES 16
#define STACK_BYTES 448

enum { ROUNDS = 20, TABLE_WORDS = 2 * ROUNDS + 4 };

typedef struct {
    uint32_t table[TABLE_WORDS];
} Schedule;

static Status block_set_key(Schedule *schedule, const Parameters *parameters, bool decrypt)
{
    (void)decrypt;
    expand_key(schedule->table, TABLE_WORDS, &parameters->key);
    return STATUS_OK;
}

INLINE uint32_t quadratic(uint32_t x)
{
    return rotate_left(x * (2 * x + 1), 5);
}

static void block_encrypt(Schedule *schedule, uint8_t *block)
{
    const uint32_t *s = schedule->table;
    uint32_t a = load32_le(block), b = load32_le(block + 4) + s[0];
    uint32_t c = load32_le(block + 8), d = load32_le(block + 12) + s[1];

    for (unsigned i = 1; i <= ROUNDS; i++) {
        uint32_t t = quadratic(b), u = quadratic(d);
        uint32_t mixed = rotate_left(a ^ t, u) + s[2 * i];
        a = b;
        b = rotate_left(c ^ u, t) + s[2 * i + 1];
        c = d;
        d = mixed;
    }
    store32_le(block, a + s[2 * ROUNDS + 2]);
    store32_le(block + 4, b);
    store32_le(block + 8, c + s[2 * ROUNDS + 3]);
    store32_le(block + 12, d);
}

static void block_decrypt(Schedule *schedule, uint8_t *block)
{
    const uint32_t *s = schedule->table;
    uint32_t a = load32_le(block) - s[2 * ROUNDS + 2], b = load32_le(block + 4);
    uint32_t c = load32_le(block + 8) - s[2 * ROUNDS + 3], d = load32_le(block + 12);

    for (unsigned i = ROUNDS; i > 0; i--) {
        uint32_t t = quadratic(a), u = quadratic(c);
        uint32_t unmixed = rotate_right(d - s[2 * i], u) ^ t;
        d = c;
        c = rotate_right(b - s[2 * i + 1], t) ^ u;
        b = a;
        a = unmixed;
    }
    store32_le(block, a);
    store32_le(block + 4, b - s[0]);
    store32_le(block + 8, c);
    store32_le(block + 12, d - s[1]);
}

#include "block/modes.h"
