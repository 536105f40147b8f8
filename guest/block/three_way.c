/* 3-WAY (Daemen, Govaerts and Vandewalle, Fast Software Encryption 1993), with a function for each
 * of the design's steps. Block and key are three big-endian words, a[0] first. */
#include <guest.h>
#include <stdbool.h>
#include <string.h>

#define BLOCK_BYTES 12
#define STACK_BYTES 288

enum { ROUNDS = 11 };

typedef struct {
    uint32_t key[3];
    uint16_t constants[ROUNDS + 1];
} Schedule;

INLINE uint32_t theta_word(uint32_t x, uint32_t y, uint32_t z)
{
    uint32_t all = x ^ y ^ z;
    return x ^ all >> 16 ^ all << 16 ^ (x ^ z) << 8 ^ z >> 8 ^ x << 24 ^ (y ^ z) >> 24;
}

/* The linear step. */
static void theta(uint32_t a[3])
{
    uint32_t x = a[0], y = a[1], z = a[2];

    a[0] = theta_word(x, y, z);
    a[1] = theta_word(y, z, x);
    a[2] = theta_word(z, x, y);
}

/* The nonlinear step, between its two rotations. */
static void pi_gamma_pi(uint32_t a[3])
{
    uint32_t x = rotr32(a[0], 10), y = a[1], z = rotl32(a[2], 1);

    a[0] = rotl32(x ^ (y | ~z), 1);
    a[1] = y ^ (z | ~x);
    a[2] = rotr32(z ^ (x | ~y), 10);
}

static uint32_t reverse_bits(uint32_t x)
{
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    x = (x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F);
    x = (x & 0x00FF00FF) << 8 | (x >> 8 & 0x00FF00FF);
    return rotl32(x, 16);
}

/* Reverses all 96 bits, which turns the cipher into its inverse. */
static void mu(uint32_t a[3])
{
    uint32_t first = a[0];

    a[0] = reverse_bits(a[2]);
    a[1] = reverse_bits(a[1]);
    a[2] = reverse_bits(first);
}

static Status block_set_key(Schedule *schedule, const Parameters *parameters, bool decrypt)
{
    uint16_t constant = decrypt ? 0xB1B1 : 0x0B0B;

    memcpy(schedule->key, parameters->key.data, sizeof schedule->key);
    if (decrypt) {
        theta(schedule->key);
        mu(schedule->key);
    }
    for (unsigned round = 0; round <= ROUNDS; round++) {
        schedule->constants[round] = constant;
        constant = constant << 1 ^ (constant & 0x8000 ? 0x1011 : 0);
    }
    return STATUS_OK;
}

static void block_encrypt(Schedule *schedule, uint8_t *block)
{
    uint32_t *a = (uint32_t *)block;

    for (unsigned round = 0; round <= ROUNDS; round++) {
        uint32_t constant = schedule->constants[round];
        a[0] ^= schedule->key[0] ^ constant << 16;
        a[1] ^= schedule->key[1];
        a[2] ^= schedule->key[2] ^ constant;
        theta(a);
        if (round < ROUNDS)
            pi_gamma_pi(a);
    }
}

static void block_decrypt(Schedule *schedule, uint8_t *block)
{
    mu((uint32_t *)block);
    block_encrypt(schedule, block);
    mu((uint32_t *)block);
}

#include "block/modes.h"
