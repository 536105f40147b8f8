/* An RSA key with all that the Chinese remainder theorem (CRT) needs, computed beforehand. */
#ifndef RSA_KEY_H
#define RSA_KEY_H

#include "arithmetic/digits.h"

enum { RSA_MAX_DIGITS = DIGITS_FOR_BITS(2048) };

typedef struct {
    Digit prime[RSA_MAX_DIGITS / 2];
    Digit exponent[RSA_MAX_DIGITS / 2]; /* the key's, modulo prime - 1 */
    Digit inverse[RSA_MAX_DIGITS / 2];  /* of the other prime, modulo this one */
} RsaFactor;

typedef struct {
    int length; /* in digits; a factor has half as many */
    Digit modulus[RSA_MAX_DIGITS], exponent[RSA_MAX_DIGITS];
    RsaFactor p, q;
} RsaKey;

/* Reads n and the exponent, then p, q, the exponent for each, 1/q mod p and 1/p mod q. */
void rsa_read_key(RsaKey *key, const uint8_t *bytes, int length);

/* x modulo one factor. Here and below, `scratch` has one digit more than twice the key's length. */
void rsa_split(const RsaKey *key, Digit *residue, const Digit *x, const RsaFactor *factor, Digit *scratch);

/* The number with these residues, by mixed-radix conversion (Garner's method) or single-radix. */
void rsa_join_mixed(const RsaKey *key, Digit *x, const Digit *mod_p, const Digit *mod_q, Digit *scratch);
void rsa_join_single(const RsaKey *key, Digit *x, const Digit *mod_p, const Digit *mod_q, Digit *scratch);

#endif
