/* See sponge.h. */
#include "sponge.h"

#include <string.h>

enum { ROUNDS = 24 };

#define UNROLLED _Pragma("GCC unroll 5")

/* FIPS 202's rc(t), as lanes. */
static const Lane round_constant[ROUNDS] = {
    {1, 0x00000000}, {0, 0x00000089}, {0, 0x8000008B}, {0, 0x80008080}, {1, 0x0000008B}, {1, 0x00008000},
    {1, 0x80008088}, {1, 0x80000082}, {0, 0x0000000B}, {0, 0x0000000A}, {1, 0x00008082}, {0, 0x00008003},
    {1, 0x0000808B}, {1, 0x8000000B}, {1, 0x8000008A}, {1, 0x80000081}, {0, 0x80000081}, {0, 0x80000008},
    {0, 0x00000083}, {0, 0x80008003}, {1, 0x80008088}, {0, 0x80000088}, {1, 0x00008000}, {0, 0x80008082},
};

/* Its Table 2, modulo 64, by y and x. */
static const uint8_t rotation[5][5] = {
    {0, 1, 62, 28, 27}, {36, 44, 6, 55, 20}, {3, 10, 43, 25, 39}, {41, 45, 15, 21, 8}, {18, 2, 61, 56, 14},
};

/* One round but for its constant. Rho, pi and chi take half a row at a time, which fits the registers. */
static __attribute__((noinline)) void mix(Lane *to, const Lane *from)
{
    Lane parity[5], theta[5];

    UNROLLED for (int x = 0; x < 5; x++) {
        UNROLLED for (int half = 0; half < 2; half++) {
            parity[x][half] =
                from[x][half] ^ from[x + 5][half] ^ from[x + 10][half] ^ from[x + 15][half] ^ from[x + 20][half];
        }
    }
    UNROLLED for (int x = 0; x < 5; x++) {
        theta[x][0] = parity[(x + 4) % 5][0] ^ rotl32(parity[(x + 1) % 5][1], 1);
        theta[x][1] = parity[(x + 4) % 5][1] ^ parity[(x + 1) % 5][0];
    }

    UNROLLED for (int y = 0; y < 5; y++) {
        UNROLLED for (int half = 0; half < 2; half++) {
            uint32_t row[5];
            UNROLLED for (int x = 0; x < 5; x++) {
                int column = (x + 3 * y) % 5, count = rotation[x][column], source = (half + count) % 2;
                row[x] = rotl32_shortest(from[5 * x + column][source] ^ theta[column][source], (count + source) / 2);
            }
            UNROLLED for (int x = 0; x < 5; x++)
                to[5 * y + x][half] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
        }
    }
}

static void permute(Lane *state)
{
    Lane other[25], *from = state, *to = other;

    for (const Lane *constant = round_constant; constant < round_constant + ROUNDS; constant++) {
        Lane *mixed = to;
        mix(mixed, from);
        mixed[0][0] ^= (*constant)[0];
        mixed[0][1] ^= (*constant)[1];
        to = from;
        from = mixed;
    }
}

/* Exchanges the bits under `mask` with those `distance` above them. */
INLINE uint32_t exchange_bits(uint32_t x, uint32_t mask, int distance)
{
    uint32_t difference = (x ^ x >> distance) & mask;
    return x ^ difference ^ difference << distance;
}

/* Gathers the even bits in the low half, and the odd ones in the high half. */
INLINE uint32_t unshuffle(uint32_t x)
{
    x = exchange_bits(x, 0x22222222, 1);
    x = exchange_bits(x, 0x0C0C0C0C, 2);
    x = exchange_bits(x, 0x00F000F0, 4);
    return exchange_bits(x, 0x0000FF00, 8);
}

INLINE uint32_t shuffle(uint32_t x)
{
    x = exchange_bits(x, 0x0000FF00, 8);
    x = exchange_bits(x, 0x00F000F0, 4);
    x = exchange_bits(x, 0x0C0C0C0C, 2);
    return exchange_bits(x, 0x22222222, 1);
}

static void add_block(Sponge *sponge)
{
    const uint8_t *bytes = sponge->block, *end = bytes + sponge->rate;

    for (Lane *lane = sponge->lane; bytes < end; lane++, bytes += 8) {
        uint32_t low = load32_le(bytes), high = load32_le(bytes + 4);
        low = unshuffle(low);
        high = unshuffle(high);
        (*lane)[0] ^= (low & 0xFFFF) | high << 16;
        (*lane)[1] ^= low >> 16 | (high & 0xFFFF0000);
    }
    sponge->filled = 0;
}

void sponge_start(Sponge *sponge, int rate)
{
    memset(sponge->lane, 0, sizeof sponge->lane);
    sponge->rate = rate;
    sponge->filled = 0;
}

void sponge_absorb(Sponge *sponge, const uint8_t *bytes, int count)
{
    while (count > 0) {
        int room = sponge->rate - sponge->filled, taken = count < room ? count : room;

        memcpy(sponge->block + sponge->filled, bytes, taken);
        sponge->filled += taken;
        bytes += taken;
        count -= taken;
        if (taken == room) {
            add_block(sponge);
            permute(sponge->lane);
        }
    }
}

void sponge_pad(Sponge *sponge, uint8_t suffix)
{
    memset(sponge->block + sponge->filled, 0, sponge->rate - sponge->filled);
    sponge->block[sponge->filled] = suffix;
    sponge->block[sponge->rate - 1] |= 0x80;
    add_block(sponge);
}

void sponge_squeeze(Sponge *sponge, uint8_t *bytes, int count)
{
    while (count > 0) {
        Lane *lane = sponge->lane;

        permute(lane);
        for (int left = sponge->rate; left > 0 && count > 0; left -= 8, count -= 8, bytes += 8, lane++) {
            uint32_t even = (*lane)[0], odd = (*lane)[1];
            store32_le(bytes, shuffle((even & 0xFFFF) | odd << 16));
            store32_le(bytes + 4, shuffle(even >> 16 | (odd & 0xFFFF0000)));
        }
    }
}
