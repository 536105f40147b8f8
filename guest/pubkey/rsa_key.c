/* See rsa_key.h. */
#include "rsa_key.h"

#include <stddef.h>

void rsa_read_key(RsaKey *key, const uint8_t *bytes, int length)
{
    int half = length / 2;

    key->length = length;
    bytes = digits_read(key->modulus, length, bytes, 2 * length);
    bytes = digits_read(key->exponent, length, bytes, 2 * length);
    bytes = digits_read(key->p.prime, half, bytes, length);
    bytes = digits_read(key->q.prime, half, bytes, length);
    bytes = digits_read(key->p.exponent, half, bytes, length);
    bytes = digits_read(key->q.exponent, half, bytes, length);
    bytes = digits_read(key->p.inverse, half, bytes, length);
    digits_read(key->q.inverse, half, bytes, length);
}

void rsa_split(const RsaKey *key, Digit *residue, const Digit *x, const RsaFactor *factor, Digit *scratch)
{
    digits_copy(scratch, x, key->length);
    digits_divide(NULL, scratch, key->length, factor->prime, key->length / 2);
    digits_copy(residue, scratch, key->length / 2);
}

/* (residue / other mod own) * other: `residue` modulo its own prime, and 0 modulo the other.
 * `x` may be `residue`. */
static void lift(Digit *x, const Digit *residue, const RsaFactor *own, const RsaFactor *other, int half,
                 Digit *scratch)
{
    digits_multiply(scratch, residue, half, own->inverse, half);
    digits_divide(NULL, scratch, 2 * half, own->prime, half);
    digits_multiply(x, scratch, half, other->prime, half);
}

/* x = mod_p + ((mod_q - mod_p) / p mod q) * p */
void rsa_join_mixed(const RsaKey *key, Digit *x, const Digit *mod_p, const Digit *mod_q, Digit *scratch)
{
    int half = key->length / 2;

    digits_copy(scratch, mod_p, half);
    digits_divide(NULL, scratch, half, key->q.prime, half);
    digits_subtract_mod(x, mod_q, scratch, key->q.prime, half);
    lift(x, x, &key->q, &key->p, half, scratch);
    digits_carry(x + half, half, digits_add(x, x, mod_p, half));
}

/* x = (mod_p / q mod p) * q + (mod_q / p mod q) * p, modulo n */
void rsa_join_single(const RsaKey *key, Digit *x, const Digit *mod_p, const Digit *mod_q, Digit *scratch)
{
    int n = key->length;

    lift(x, mod_p, &key->p, &key->q, n / 2, scratch);
    lift(scratch, mod_q, &key->q, &key->p, n / 2, scratch + n);
    digits_add_mod(x, x, scratch, key->modulus, n);
}
