/* IDEA (Lai, Massey and Murphy, Eurocrypt '91): 8 rounds on four 16-bit words. */
#include <guest.h>
#include <stdbool.h>

#define BLOCK_BYTES 8
#define STACK_BYTES 288

enum { ROUNDS = 8, SUBKEYS = 6 * ROUNDS + 4 };

typedef struct {
    uint16_t subkeys[SUBKEYS];
} Schedule;

/* The product modulo 65,537, where 0 stands for 65,536. As 2^16 = -1, it is low half minus high. */
INLINE uint16_t multiply(uint16_t a, uint16_t b)
{
    uint32_t product = multiply16(a, b);
    if (product == 0)
        return 1 - a - b;
    uint16_t low = product, high = product >> 16;
    return low - high + (low < high);
}

/* By Fermat's theorem, the power 65,535. */
static uint16_t inverse(uint16_t x)
{
    uint16_t power = x;
    for (unsigned bits = 1; bits < 16; bits++)
        power = multiply(multiply(power, power), x);
    return power;
}

/* The key, eight words at a time, rotated left by 25 bits from each eight to the next. */
static void expand_key(uint16_t z[SUBKEYS], const uint8_t *key)
{
    for (unsigned i = 0; i < 8; i++)
        z[i] = load16_be(key + 2 * i);
    for (unsigned i = 8; i < SUBKEYS; i++) {
        const uint16_t *previous = z + (i & ~7u) - 8;
        z[i] = previous[(i + 1) % 8] << 9 | previous[(i + 2) % 8] >> 7;
    }
}

static void invert_subkeys(uint16_t *out, const uint16_t z[SUBKEYS])
{
    for (const uint16_t *undone = z + 6 * ROUNDS;;) {
        bool crossed = undone != z && undone != z + 6 * ROUNDS;

        *out++ = inverse(undone[0]);
        *out++ = -undone[crossed ? 2 : 1];
        *out++ = -undone[crossed ? 1 : 2];
        *out++ = inverse(undone[3]);
        if (undone == z)
            return;
        undone -= 6;
        *out++ = undone[4];
        *out++ = undone[5];
    }
}

static Status block_set_key(Schedule *idea, const Parameters *parameters, bool decrypt)
{
    uint16_t forward[SUBKEYS];

    expand_key(decrypt ? forward : idea->subkeys, parameters->key.data);
    if (decrypt)
        invert_subkeys(idea->subkeys, forward);
    return STATUS_OK;
}

static void block_encrypt(Schedule *idea, uint8_t *block)
{
    uint16_t *words = (uint16_t *)block, a = words[0], b = words[1], c = words[2], d = words[3];
    const uint16_t *z = idea->subkeys;

    for (unsigned round = 0; round < ROUNDS; round++, z += 6) {
        a = multiply(a, z[0]);
        b += z[1];
        c += z[2];
        d = multiply(d, z[3]);

        uint16_t outer = multiply(a ^ c, z[4]);
        uint16_t inner = multiply(outer + (b ^ d), z[5]);
        outer += inner;

        uint16_t crossing = b ^ outer;
        a ^= inner;
        b = c ^ inner;
        c = crossing;
        d ^= outer;
    }
    words[0] = multiply(a, z[0]);
    words[1] = c + z[1];
    words[2] = b + z[2];
    words[3] = multiply(d, z[3]);
}

/* Only the subkeys differ. */
#define block_decrypt block_encrypt

#include "block/modes.h"
