/* RSA over a message in blocks, with every parameter of Potlapally et al.'s section IV selectable.
 *
 * The key is that of rsa_key.h, with the public or the private exponent. `extra` is the message,
 * whose last block may be short; when decrypting, its blocks are as wide as the modulus. So is
 * each block of the result. */
#include <guest.h>
#include <palmos.h>

#include "multiplier.h"

enum {
    OPTION_BITS,
    OPTION_BLOCK_BITS,
    OPTION_ORDER,
    OPTION_CRT,
    OPTION_MULTIPLIER,
    OPTION_RADIX,
    OPTION_CACHE,
    OPTION_CACHE_ENTRIES,
    OPTION_DECRYPT,
};
enum { LEFT_TO_RIGHT, RIGHT_TO_LEFT };
enum { NO_CRT, SINGLE_RADIX, MIXED_RADIX };
enum { NO_CACHE, PRE_ME, INTRA_MM };

typedef Digit Number[RSA_MAX_DIGITS];

struct Context {
    RsaKey key;
    int order, crt, caching, block_bytes, blocks;
    Digit *results;
    Multiplier multiplier[2]; /* for n, or for p and q */
    Number block, base, mod_p, mod_q;
    Workspace work;
    Cache cache;
};

GUEST_NEEDS(sizeof(Context), 768);

/* Section IV-B. Both orders start from 1, and take every bit. Uses up rsa->base. */
static void power(Context *rsa, const Multiplier *multiplier, Digit *result, const Digit *exponent)
{
    int bits = digits_bits(exponent, multiplier->length);
    Digit *base = rsa->base;

    multiplier_enter(multiplier, base);
    digits_copy(result, multiplier->one, multiplier->length);
    for (int step = 0; step < bits; step++) {
        if (rsa->order == LEFT_TO_RIGHT) {
            multiplier_apply(multiplier, result, result);
            if (digits_bit(exponent, bits - 1 - step))
                multiplier_apply(multiplier, result, base);
        } else {
            if (digits_bit(exponent, step))
                multiplier_apply(multiplier, result, base);
            multiplier_apply(multiplier, base, base);
        }
    }
    multiplier_leave(multiplier, result);
}

static void transform_block(Context *rsa, Digit *result)
{
    const RsaKey *key = &rsa->key;
    Digit *scratch = rsa->work.sum;

    if (rsa->crt == NO_CRT) {
        digits_copy(rsa->base, rsa->block, key->length);
        power(rsa, &rsa->multiplier[0], result, key->exponent);
        return;
    }
    rsa_split(key, rsa->base, rsa->block, &key->p, scratch);
    power(rsa, &rsa->multiplier[0], rsa->mod_p, key->p.exponent);
    rsa_split(key, rsa->base, rsa->block, &key->q, scratch);
    power(rsa, &rsa->multiplier[1], rsa->mod_q, key->q.exponent);
    if (rsa->crt == SINGLE_RADIX)
        rsa_join_single(key, result, rsa->mod_p, rsa->mod_q, scratch);
    else
        rsa_join_mixed(key, result, rsa->mod_p, rsa->mod_q, scratch);
}

static void transform_or_recall(Context *rsa, Digit *result)
{
    Digit *entry = cache_look_up(&rsa->cache, rsa, rsa->block, result);

    if (entry) {
        transform_block(rsa, result);
        digits_copy(entry, result, rsa->key.length);
    }
}

Status guest_prepare(Context *rsa, const Parameters *parameters)
{
    const uint32_t *option = parameters->option;
    int n = DIGITS_FOR_BITS(option[OPTION_BITS]);

    rsa_read_key(&rsa->key, parameters->key.data, n);
    rsa->order = option[OPTION_ORDER];
    rsa->crt = option[OPTION_CRT];
    rsa->caching = option[OPTION_CACHE];
    rsa->block_bytes = option[option[OPTION_DECRYPT] ? OPTION_BITS : OPTION_BLOCK_BITS] / 8;
    rsa->blocks = (parameters->extra.length + rsa->block_bytes - 1) / rsa->block_bytes;
    for (int i = 0; i < 2; i++)
        multiplier_choose(&rsa->multiplier[i], option[OPTION_MULTIPLIER], rsa->crt == NO_CRT ? n : n / 2,
                          option[OPTION_RADIX]);

    rsa->results = MemPtrNew((uint32_t)rsa->blocks * n * sizeof(Digit));
    bool allocated = rsa->results != NULL;
    if (allocated && rsa->caching == PRE_ME)
        allocated = cache_open(&rsa->cache, rsa->block_bytes / 2, n, option[OPTION_CACHE_ENTRIES]);
    if (allocated && rsa->caching == INTRA_MM)
        allocated = multiplier_open_cache(&rsa->multiplier[0], &rsa->cache, option[OPTION_CACHE_ENTRIES]);
    return allocated ? STATUS_OK : STATUS_OUT_OF_MEMORY;
}

/* Each message starts with a cold cache, and computes its moduli's constants. */
Status guest_operate(Context *rsa, const Parameters *parameters)
{
    const RsaKey *key = &rsa->key;
    Cache *inner_cache = rsa->caching == INTRA_MM ? &rsa->cache : NULL;
    const uint8_t *message = parameters->extra.data;
    Digit *result = rsa->results;

    if (rsa->caching != NO_CACHE)
        cache_empty(&rsa->cache);
    if (rsa->crt == NO_CRT) {
        multiplier_start(&rsa->multiplier[0], key->modulus, &rsa->work, inner_cache);
    } else {
        multiplier_start(&rsa->multiplier[0], key->p.prime, &rsa->work, inner_cache);
        multiplier_start(&rsa->multiplier[1], key->q.prime, &rsa->work, inner_cache);
    }

    for (int left = parameters->extra.length; left > 0; left -= rsa->block_bytes, result += key->length) {
        message = digits_read(rsa->block, key->length, message, left < rsa->block_bytes ? left : rsa->block_bytes);
        if (rsa->caching == PRE_ME)
            transform_or_recall(rsa, result);
        else
            transform_block(rsa, result);
    }
    return STATUS_OK;
}

Status guest_finish(Context *rsa, uint8_t *result)
{
    for (int i = 0, n = rsa->key.length; i < rsa->blocks; i++)
        result = digits_write(result, 2 * n, rsa->results + i * n);
    return STATUS_OK;
}

Status guest_report(Context *rsa, uint32_t *figures)
{
    figures[0] = rsa->cache.capacity;
    figures[1] = rsa->cache.lookups;
    figures[2] = rsa->cache.hits;
    return STATUS_OK;
}

Status guest_release(Context *rsa, UNUSED const Parameters *parameters)
{
    cache_close(&rsa->cache);
    MemPtrFree(rsa->results);
    return STATUS_OK;
}
