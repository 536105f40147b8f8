#include "crypto_hash_toy.h"
#include "crypto_kem.h"
#include "randombytes.h"

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk)
{
    randombytes(sk, crypto_kem_SECRETKEYBYTES);
    return crypto_hash_toy(pk, sk, crypto_kem_SECRETKEYBYTES);
}

static int derive(unsigned char *ss, const unsigned char *ct, const unsigned char *pk)
{
    unsigned char both[crypto_kem_CIPHERTEXTBYTES];
    for (int i = 0; i < crypto_kem_CIPHERTEXTBYTES; i++)
        both[i] = ct[i] ^ pk[i % 8];
    return crypto_hash_toy(ss, both, sizeof both);
}

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk)
{
    randombytes(ct, crypto_kem_CIPHERTEXTBYTES);
    return derive(ss, ct, pk);
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk)
{
    unsigned char pk[8];
    crypto_hash_toy(pk, sk, crypto_kem_SECRETKEYBYTES);
    return derive(ss, ct, pk);
}
