/* SAFER K-64 (Massey, Fast Software Encryption 1993), which works on bytes throughout. */
#include <guest.h>
#include <stdbool.h>

#include "block/byte_rotate.h"

#define BLOCK_BYTES 8
#define STACK_BYTES 256

enum { OPTION_ROUNDS, MOST_ROUNDS = 10 };

typedef struct {
    unsigned rounds;
    uint8_t subkeys[(2 * MOST_ROUNDS + 1) * BLOCK_BYTES];
    uint8_t exp[256], log[256]; /* to the base 45, modulo 257, where 0 stands for 256 */
} Schedule;

static Status block_set_key(Schedule *safer, const Parameters *parameters, bool decrypt)
{
    const uint8_t *key = parameters->key.data;
    uint8_t *subkey = safer->subkeys;

    (void)decrypt;
    safer->rounds = parameters->option[OPTION_ROUNDS];
    for (unsigned j = 0; j < BLOCK_BYTES; j++)
        *subkey++ = key[j];
    for (unsigned i = 2; i <= 2 * safer->rounds + 1; i++) {
        for (unsigned j = 0; j < BLOCK_BYTES; j++)
            *subkey++ = rotl8(key[j], 3 * (i - 1) % 8) + safer->exp[safer->exp[9 * i + j + 1]];
    }
    return STATUS_OK;
}

/* Bytes 0, 3, 4 and 7 meet the first subkey of a round by XOR, and the others by addition. */
#define EACH_BYTE(XORED, ADDED) \
    (XORED(a, 0), ADDED(b, 1), ADDED(c, 2), XORED(d, 3), XORED(e, 4), ADDED(f, 5), ADDED(g, 6), XORED(h, 7))

/* The pseudo-Hadamard transform, on three levels. Naming other pairs does the shuffles between. */
#define PHT(u, v) (v += u, u += v)
#define UNDO_PHT(u, v) (u -= v, v -= u)
#define LEVEL_1(T) (T(a, b), T(c, d), T(e, f), T(g, h))
#define LEVEL_2(T) (T(a, c), T(e, g), T(b, d), T(f, h))
#define LEVEL_3(T) (T(a, e), T(b, f), T(c, g), T(d, h))
#define CYCLE(x, y, z) (held = x, x = y, y = z, z = held)

#define LOAD(x, j) (x = block[j])
#define STORE(x, j) (block[j] = x)
#define XOR_KEY(x, j) (x ^= k[j])
#define ADD_KEY(x, j) (x += k[j])
#define SUBTRACT_KEY(x, j) (x -= k[j])
#define EXP(x, j) (x = safer->exp[x ^ k[j]] + k[8 + j])
#define LOG(x, j) (x = safer->log[(uint8_t)(x + k[j])] ^ k[8 + j])
#define UNDO_EXP(x, j) (x = safer->log[(uint8_t)(x - k[8 + j])] ^ k[j])
#define UNDO_LOG(x, j) (x = safer->exp[x ^ k[8 + j]] - k[j])

static void block_encrypt(Schedule *safer, uint8_t *block)
{
    const uint8_t *k = safer->subkeys;
    uint8_t a, b, c, d, e, f, g, h, held;

    EACH_BYTE(LOAD, LOAD);
    for (unsigned round = 0; round < safer->rounds; round++, k += 2 * BLOCK_BYTES) {
        EACH_BYTE(EXP, LOG);
        LEVEL_1(PHT), LEVEL_2(PHT), LEVEL_3(PHT);
        CYCLE(b, e, c), CYCLE(d, f, g);
    }
    EACH_BYTE(XOR_KEY, ADD_KEY);
    EACH_BYTE(STORE, STORE);
}

static void block_decrypt(Schedule *safer, uint8_t *block)
{
    const uint8_t *k = safer->subkeys + 2 * BLOCK_BYTES * safer->rounds;
    uint8_t a, b, c, d, e, f, g, h, held;

    EACH_BYTE(LOAD, LOAD);
    EACH_BYTE(XOR_KEY, SUBTRACT_KEY);
    while (k != safer->subkeys) {
        k -= 2 * BLOCK_BYTES;
        CYCLE(c, e, b), CYCLE(g, f, d);
        LEVEL_3(UNDO_PHT), LEVEL_2(UNDO_PHT), LEVEL_1(UNDO_PHT);
        EACH_BYTE(UNDO_EXP, UNDO_LOG);
    }
    EACH_BYTE(STORE, STORE);
}

#include "block/modes.h"

/* The tables do not depend on the key, so building them is not timed. */
Status guest_prepare(Context *context, const Parameters *parameters)
{
    (void)parameters;
    for (unsigned i = 0, power = 1; i < 256; i++, power = power * 45 % 257) {
        context->schedule.exp[i] = power;
        context->schedule.log[(uint8_t)power] = i;
    }
    return STATUS_OK;
}
