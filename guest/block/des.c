/* DES, or with DESX or TRIPLE its variants, over one of three implementations. */
#if defined TEXTBOOK
#include "block/des_textbook.h"
#elif defined STATIC_TABLES
#include "block/des_fast.h"
#else
#include "block/des_stack.h"
#endif
#include <guest.h>

#define BLOCK_BYTES 8
#define STACK_BYTES (DES_STACK_BYTES + 128)

#if defined TRIPLE

/* Encrypt, decrypt, encrypt. A key of 16 bytes uses its first half again. */
typedef struct {
    DesKeys pass[3];
} Schedule;

static Status block_set_key(Schedule *schedule, const Parameters *parameters, bool decrypt)
{
    const uint8_t *key = parameters->key.data;

    des_expand_key(&schedule->pass[decrypt ? 2 : 0], key, decrypt);
    des_expand_key(&schedule->pass[1], key + 8, !decrypt);
    des_expand_key(&schedule->pass[decrypt ? 0 : 2], parameters->key.length == 16 ? key : key + 16, decrypt);
    return STATUS_OK;
}

static void block_encrypt(Schedule *schedule, uint8_t *block)
{
#ifdef DES_CRYPT_PASSES
    DES_CRYPT_PASSES(schedule->pass, 3, block);
#else
    for (unsigned pass = 0; pass < 3; pass++)
        des_crypt(&schedule->pass[pass], block);
#endif
}

#elif defined DESX

/* The key is DES's, then the whitening before and after, as the authors' library takes it. */
typedef struct {
    DesKeys keys;
    uint32_t before[2], after[2];
} Schedule;

static Status block_set_key(Schedule *schedule, const Parameters *parameters, bool decrypt)
{
    const uint8_t *key = parameters->key.data;

    des_expand_key(&schedule->keys, key, decrypt);
    for (unsigned i = 0; i < 2; i++) {
        schedule->before[i] = load32_be(key + (decrypt ? 16 : 8) + 4 * i);
        schedule->after[i] = load32_be(key + (decrypt ? 8 : 16) + 4 * i);
    }
    return STATUS_OK;
}

static void block_encrypt(Schedule *schedule, uint8_t *block)
{
    uint32_t *words = (uint32_t *)block;

    words[0] ^= schedule->before[0];
    words[1] ^= schedule->before[1];
    des_crypt(&schedule->keys, block);
    words[0] ^= schedule->after[0];
    words[1] ^= schedule->after[1];
}

#elif defined REKEYED

/* Preneel's "includes key scheduling": the key is expanded anew for every block. */
typedef struct {
    DesKeys keys;
    const uint8_t *key;
    bool decrypt;
} Schedule;

static Status block_set_key(Schedule *schedule, const Parameters *parameters, bool decrypt)
{
    schedule->key = parameters->key.data;
    schedule->decrypt = decrypt;
    return STATUS_OK;
}

static void block_encrypt(Schedule *schedule, uint8_t *block)
{
    des_expand_key(&schedule->keys, schedule->key, schedule->decrypt);
    des_crypt(&schedule->keys, block);
}

#else

typedef DesKeys Schedule;

static Status block_set_key(Schedule *schedule, const Parameters *parameters, bool decrypt)
{
    des_expand_key(schedule, parameters->key.data, decrypt);
    return STATUS_OK;
}

#define block_encrypt des_crypt

#endif

/* The direction is in the order of the round keys. */
#define block_decrypt block_encrypt

#include "block/modes.h"
