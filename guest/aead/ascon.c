/* Ascon-AEAD128 (NIST SP 800-232), in portable C built for speed.
 *
 * Each 64-bit lane is kept as its even bits and its odd bits, so that rotating it is two 32-bit
 * rotations by half as much. The message changes form through tables: a 68000 has no cache, so a
 * look-up takes the same time at any index. */
#include "block/repeat.h"
#include <guest.h>
#include <stdbool.h>

enum { RATE = 16, FULL_ROUNDS = 12, BLOCK_ROUNDS = 8 };

typedef struct {
    uint32_t even, odd;
} Lane;

struct Context {
    Lane state[5], key[2];
    unsigned used; /* the bytes of the last, partial block */
    bool decrypt;
};

GUEST_NEEDS(sizeof(Context), 256);

/* A byte's even bits as its low nibble and its odd bits as its high one. */
#define EVEN_BITS(b) (((b) & 1) | ((b) >> 1 & 2) | ((b) >> 2 & 4) | ((b) >> 3 & 8))
#define SPLIT(b) (EVEN_BITS(b) | EVEN_BITS((b) >> 1) << 4)

#define SPLIT_ENTRY(b) [b] = SPLIT(b)
#define JOIN_ENTRY(b) [SPLIT(b)] = b

static const uint8_t split[256] = {REPEAT_256(SPLIT_ENTRY)}, join[256] = {REPEAT_256(JOIN_ENTRY)};

INLINE uint32_t turn(uint32_t x, const unsigned count)
{
    return rotl32_shortest(x, -count % 32);
}

/* x ^ (y rotated right as 64 bits). */
INLINE Lane xor_rotated(Lane x, Lane y, const unsigned count)
{
    if (count % 2 == 0)
        return (Lane){x.even ^ turn(y.even, count / 2), x.odd ^ turn(y.odd, count / 2)};
    return (Lane){x.even ^ turn(y.odd, count / 2), x.odd ^ turn(y.even, count / 2 + 1)};
}

/* x ^ (x >>> a) ^ (x >>> b), with the rotation by a taken out as a common factor. */
INLINE Lane diffuse(Lane x, const unsigned a, const unsigned b)
{
    return xor_rotated(x, xor_rotated(x, x, (b - a) % 64), a);
}

/* The 5-bit S-box, on the even or the odd bits of every lane. Each product in its nonlinear layer may
 * take an operand that is already updated, so the five words need only one spare. */
#define SUBSTITUTE(x, half, constant)                                                   \
    do {                                                                                \
        uint32_t x0 = x[0].half, x1 = x[1].half, x2 = x[2].half ^ (constant);           \
        uint32_t x3 = x[3].half, x4 = x[4].half;                                        \
        x0 ^= x4, x4 ^= x3, x2 ^= x1;                                                   \
        uint32_t held = ~x4 & x0;                                                       \
        x0 ^= ~x1 & x2, x2 ^= ~x3 & x4, x4 ^= ~x0 & x1, x1 ^= ~x2 & x3, x3 ^= held;     \
        x[1].half = x1 ^ x0, x[0].half = x0 ^ x4, x[3].half = x3 ^ x2;                  \
        x[2].half = ~x2, x[4].half = x4;                                                \
    } while (0)

/* Round n's constant is (15 - n) * 16 + n. */
#define CONSTANT(n) {EVEN_BITS(0xF0 - 15 * n), EVEN_BITS((0xF0 - 15 * n) >> 1)}

static void permute(Lane state[5], unsigned rounds)
{
    static const Lane constants[FULL_ROUNDS] = {
        CONSTANT(0), CONSTANT(1), CONSTANT(2), CONSTANT(3), CONSTANT(4),  CONSTANT(5),
        CONSTANT(6), CONSTANT(7), CONSTANT(8), CONSTANT(9), CONSTANT(10), CONSTANT(11),
    };
    const Lane *end = constants + FULL_ROUNDS;
    Lane x[5] = {state[0], state[1], state[2], state[3], state[4]};

    for (const Lane *constant = end - rounds; constant != end; constant++) {
        SUBSTITUTE(x, even, constant->even);
        SUBSTITUTE(x, odd, constant->odd);
        x[0] = diffuse(x[0], 28, 19);
        x[1] = diffuse(x[1], 61, 39);
        x[2] = diffuse(x[2], 1, 6);
        x[3] = diffuse(x[3], 10, 17);
        x[4] = diffuse(x[4], 7, 41);
    }
    state[0] = x[0], state[1] = x[1], state[2] = x[2], state[3] = x[3], state[4] = x[4];
}

/* Two lanes as split bytes. Each lane's first word has its even bytes, and the second its odd ones. */
typedef union {
    Lane lanes[2];
    uint8_t split[RATE];
} Window;

#define SIGNIFICANCE(n) (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 3 - (n) : (n))
#define BYTE_AT(window, i) (window).split[(i) / 8 * 8 + (i) % 2 * 4 + SIGNIFICANCE((i) % 8 / 2)]

/* Or GCC would shift the bytes out of registers, which is slower than loading them. */
#define IN_MEMORY(window) __asm__("" : "+m"(window))

/* Turns lanes into a window, or back. */
INLINE void exchange_nibbles(Lane to[2], const Lane from[2])
{
#pragma GCC unroll 2
    for (unsigned i = 0; i < 2; i++) {
        uint32_t difference = (from[i].even >> 4 ^ from[i].odd) & 0x0F0F0F0F;
        to[i] = (Lane){from[i].even ^ difference << 4, from[i].odd ^ difference};
    }
}

/* Adds up to 16 bytes to two lanes. */
static void absorb(Lane lanes[2], const uint8_t *data, unsigned length)
{
    Window window;

    exchange_nibbles(window.lanes, lanes);
    for (unsigned i = 0; i < length; i++)
        BYTE_AT(window, i) ^= split[data[i]];
    exchange_nibbles(lanes, window.lanes);
}

/* Encrypts or decrypts up to 16 bytes. Either way, the lanes are left holding the ciphertext. */
INLINE void duplex(Lane lanes[2], uint8_t *data, unsigned length, const bool decrypt)
{
    Window window;

    exchange_nibbles(window.lanes, lanes);
    IN_MEMORY(window);
#pragma GCC unroll 16
    for (unsigned i = 0; i < length; i++) {
        uint8_t given = split[*data], sum = given ^ BYTE_AT(window, i);
        BYTE_AT(window, i) = decrypt ? given : sum;
        *data++ = join[sum];
    }
    IN_MEMORY(window);
    exchange_nibbles(lanes, window.lanes);
}

/* Adds the padding's one bit, after `length` bytes of the rate. */
static void pad(Lane state[5], unsigned length)
{
    state[length / 8].even ^= (uint32_t)1 << 4 * (length % 8);
}

static void add_key(Lane lanes[2], const Lane key[2])
{
    for (unsigned i = 0; i < 2; i++)
        lanes[i] = (Lane){lanes[i].even ^ key[i].even, lanes[i].odd ^ key[i].odd};
}

Status guest_setup(Context *ascon, const Parameters *parameters)
{
    static const uint8_t initial_value[8] = {0x01, 0x00, 0x8C, 0x80, 0x00, 0x10, 0x00, 0x00};
    Lane *state = ascon->state;

    *ascon = (Context){.decrypt = parameters->decrypt};
    absorb(ascon->key, parameters->key.data, RATE);
    absorb(state, initial_value, sizeof initial_value);
    add_key(state + 1, ascon->key);
    absorb(state + 3, parameters->iv.data, RATE);
    permute(state, FULL_ROUNDS);
    add_key(state + 3, ascon->key);

    if (parameters->extra.length > 0) {
        const uint8_t *data = parameters->extra.data;
        uint32_t left = parameters->extra.length;
        for (; left >= RATE; left -= RATE, data += RATE) {
            absorb(state, data, RATE);
            permute(state, BLOCK_ROUNDS);
        }
        absorb(state, data, left);
        pad(state, left);
        permute(state, BLOCK_ROUNDS);
    }
    state[4].odd ^= 0x80000000; /* separates associated data from the message */
    return STATUS_OK;
}

Status guest_process(Context *ascon, uint8_t *data, uint32_t length)
{
    for (; length >= RATE; length -= RATE, data += RATE) {
        if (ascon->decrypt)
            duplex(ascon->state, data, RATE, true);
        else
            duplex(ascon->state, data, RATE, false);
        permute(ascon->state, BLOCK_ROUNDS);
    }
    duplex(ascon->state, data, length, ascon->decrypt);
    ascon->used = length;
    return STATUS_OK;
}

Status guest_finish(Context *ascon, uint8_t *tag)
{
    Window window;

    pad(ascon->state, ascon->used);
    add_key(ascon->state + 2, ascon->key);
    permute(ascon->state, FULL_ROUNDS);
    add_key(ascon->state + 3, ascon->key);
    exchange_nibbles(window.lanes, ascon->state + 3);
    for (unsigned i = 0; i < RATE; i++)
        tag[i] = join[BYTE_AT(window, i)];
    return STATUS_OK;
}
