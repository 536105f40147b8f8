/* LOKI91 (Brown, Kwan, Pieprzyk and Seberry, Asiacrypt '91). The S-box and the bit permutation are
 * tables, as Preneel's section 2 advises for ciphers that were not designed for software. */
#include <guest.h>
#include <stdbool.h>

#define BLOCK_BYTES 8
#define STACK_BYTES 384

enum { ROUNDS = 16 };

typedef struct {
    uint32_t subkeys[ROUNDS];
    uint32_t spread[256]; /* bit i moved to bit 4i */
    uint8_t s_box[4096];
} Schedule;

static Status block_set_key(Schedule *loki, const Parameters *parameters, bool decrypt)
{
    const uint32_t *key = (const uint32_t *)parameters->key.data;

    for (unsigned i = 0; i < ROUNDS; i++)
        loki->subkeys[decrypt ? ROUNDS - 1 - i : i] = rotl32(key[i / 2 % 2], i / 4 * 25 + i % 2 * 12);
    return STATUS_OK;
}

#define LOOK_UP(bits) loki->spread[loki->s_box[(unsigned)(bits) & 0xFFF]]

INLINE uint32_t round_function(const Schedule *loki, uint32_t x)
{
    return LOOK_UP(x) | LOOK_UP(x >> 8) << 1 | LOOK_UP(x >> 16) << 2 | LOOK_UP(rotr32(x, 24)) << 3;
}

static void block_encrypt(Schedule *loki, uint8_t *block)
{
    uint32_t *words = (uint32_t *)block, left = words[0], right = words[1];

    for (const uint32_t *subkey = loki->subkeys; subkey != loki->subkeys + ROUNDS; subkey += 2) {
        left ^= round_function(loki, right ^ subkey[0]);
        right ^= round_function(loki, left ^ subkey[1]);
    }
    words[0] = right;
    words[1] = left;
}

/* Only the order of the subkeys differs. */
#define block_decrypt block_encrypt

#include "block/modes.h"

/* The product of two polynomials over GF(2), modulo one of degree 8. */
static unsigned multiply(unsigned a, unsigned b, unsigned modulus)
{
    unsigned product = 0;

    for (; b != 0; b >>= 1) {
        if (b & 1)
            product ^= a;
        a <<= 1;
        if (a & 0x100)
            a ^= modulus;
    }
    return product;
}

/* Fills `powers` with those of a generator of the field's 255 units. */
static void list_units(uint8_t powers[255], unsigned modulus)
{
    for (unsigned generator = 2, order = 0; order != 255; generator++) {
        unsigned power = 1;
        order = 0;
        do {
            powers[order++] = power;
            power = multiply(power, generator, modulus);
        } while (power != 1);
    }
}

/* The tables do not depend on the key, so building them is not timed. An input's outer four bits
 * pick a row, and with it a field and an offset; the S-box is the 31st power there. */
Status guest_prepare(Context *context, const Parameters *parameters)
{
    static const uint16_t MODULI[16] = {375, 379, 391, 395, 397, 415, 419, 425,
                                        433, 445, 451, 463, 471, 477, 487, 499};
    Schedule *loki = &context->schedule;
    uint8_t powers[255] EVEN;

    (void)parameters;
    for (unsigned row = 0; row < 16; row++) {
        uint8_t *entries = loki->s_box + (row / 4 << 10) + row % 4, offset = ~(17 * row);

        list_units(powers, MODULI[row]);
        entries[4 * (uint8_t)-offset] = 0;
        for (unsigned i = 0; i < 255; i++)
            entries[4 * (uint8_t)(powers[i] - offset)] = powers[31 * i % 255];
    }
    loki->spread[0] = 0;
    for (unsigned i = 1; i < 256; i++)
        loki->spread[i] = loki->spread[i / 2] << 4 | i % 2;
    return STATUS_OK;
}
