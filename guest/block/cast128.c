/* CAST-128 (RFC 2144): 16 rounds, or 12 with a key of up to 80 bits. */
#include <guest.h>
#include <stdbool.h>
#include <string.h>

#include "block/cast128_boxes.h"

#define BLOCK_BYTES 8
#define STACK_BYTES 288

typedef struct {
    uint32_t masks[16], rotations[16];
    bool short_key;
} Schedule;

/* Numbered from 1, as in the RFC. */
#define S(box, byte) CAST_BOXES[(box) - 1][(uint8_t)(byte)]

typedef union {
    uint32_t words[4];
    uint8_t bytes[16];
} KeyState;

/* Every line of the key schedule looks four bytes of one state up in S5 to S8. */
static uint32_t look_up(const KeyState *state, unsigned places)
{
    const uint8_t *bytes = state->bytes;
    return S(5, bytes[places >> 12]) ^ S(6, bytes[places >> 8 & 15]) ^ S(7, bytes[places >> 4 & 15]) ^
           S(8, bytes[places & 15]);
}

static void z_from_x(KeyState *z, const KeyState *x)
{
    z->words[0] = x->words[0] ^ look_up(x, 0xDFCE) ^ S(7, x->bytes[0x8]);
    z->words[1] = x->words[2] ^ look_up(z, 0x0213) ^ S(8, x->bytes[0xA]);
    z->words[2] = x->words[3] ^ look_up(z, 0x7654) ^ S(5, x->bytes[0x9]);
    z->words[3] = x->words[1] ^ look_up(z, 0xA9B8) ^ S(6, x->bytes[0xB]);
}

static void x_from_z(KeyState *x, const KeyState *z)
{
    x->words[0] = z->words[2] ^ look_up(z, 0x5746) ^ S(7, z->bytes[0x0]);
    x->words[1] = z->words[0] ^ look_up(x, 0x0213) ^ S(8, z->bytes[0x2]);
    x->words[2] = z->words[1] ^ look_up(x, 0x7654) ^ S(5, z->bytes[0x1]);
    x->words[3] = z->words[3] ^ look_up(x, 0xA9B8) ^ S(6, z->bytes[0x3]);
}

static void draw_subkeys(uint32_t subkeys[16], KeyState *x)
{
    static const uint16_t PLACES[16] = {0x8976, 0xAB54, 0xCD32, 0xEF10, 0x32CD, 0x10EF, 0x7689, 0x54AB,
                                        0x32CD, 0x10EF, 0x7689, 0x54AB, 0x8976, 0xAB54, 0xCD32, 0xEF10};
    static const uint8_t FIFTH_PLACE[16] = {2, 6, 9, 12, 8, 13, 3, 7, 9, 12, 2, 6, 3, 7, 8, 13};
    KeyState z;

    for (unsigned i = 0; i < 16; i++) {
        const KeyState *state = i % 8 < 4 ? &z : x;
        if (i % 8 == 0)
            z_from_x(&z, x);
        else if (i % 8 == 4)
            x_from_z(x, &z);
        subkeys[i] = look_up(state, PLACES[i]) ^ S(5 + i % 4, state->bytes[FIFTH_PLACE[i]]);
    }
}

static Status block_set_key(Schedule *cast, const Parameters *parameters, bool decrypt)
{
    KeyState x = {{0}};

    (void)decrypt;
    memcpy(x.bytes, parameters->key.data, parameters->key.length);
    draw_subkeys(cast->masks, &x);
    draw_subkeys(cast->rotations, &x);
    cast->short_key = parameters->key.length <= 10;
    return STATUS_OK;
}

/* The three kinds of round use the same three operations, each in another order. */
#define ROUND(to, from, i, first, second, third)                                                    \
    do {                                                                                            \
        uint32_t x = rotl32(cast->masks[i] first from, cast->rotations[i]);                         \
        to ^= ((S(1, x >> 24) second S(2, x >> 16)) third S(3, x >> 8)) first S(4, x);              \
    } while (0)

#define TYPE_1(to, from, i) ROUND(to, from, i, +, ^, -)
#define TYPE_2(to, from, i) ROUND(to, from, i, ^, -, +)
#define TYPE_3(to, from, i) ROUND(to, from, i, -, +, ^)

static void block_encrypt(Schedule *cast, uint8_t *block)
{
    uint32_t *words = (uint32_t *)block, l = words[0], r = words[1];

    TYPE_1(l, r, 0); TYPE_2(r, l, 1); TYPE_3(l, r, 2);
    TYPE_1(r, l, 3); TYPE_2(l, r, 4); TYPE_3(r, l, 5);
    TYPE_1(l, r, 6); TYPE_2(r, l, 7); TYPE_3(l, r, 8);
    TYPE_1(r, l, 9); TYPE_2(l, r, 10); TYPE_3(r, l, 11);
    if (!cast->short_key) {
        TYPE_1(l, r, 12); TYPE_2(r, l, 13); TYPE_3(l, r, 14); TYPE_1(r, l, 15);
    }
    words[0] = r;
    words[1] = l;
}

static void block_decrypt(Schedule *cast, uint8_t *block)
{
    uint32_t *words = (uint32_t *)block, r = words[0], l = words[1];

    if (!cast->short_key) {
        TYPE_1(r, l, 15); TYPE_3(l, r, 14); TYPE_2(r, l, 13); TYPE_1(l, r, 12);
    }
    TYPE_3(r, l, 11); TYPE_2(l, r, 10); TYPE_1(r, l, 9);
    TYPE_3(l, r, 8); TYPE_2(r, l, 7); TYPE_1(l, r, 6);
    TYPE_3(r, l, 5); TYPE_2(l, r, 4); TYPE_1(r, l, 3);
    TYPE_3(l, r, 2); TYPE_2(r, l, 1); TYPE_1(l, r, 0);
    words[0] = l;
    words[1] = r;
}

#include "block/modes.h"
