#include "api.h"
#include "rng.h"

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk)
{
    randombytes(sk, 4);
    for (int i = 0; i < 4; i++)
        pk[i] = ~sk[i];
    return 0;
}

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk)
{
    randombytes(ss, 4);
    for (int i = 0; i < 4; i++)
        ct[i] = ss[i] ^ pk[i];
    return 0;
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk)
{
    for (int i = 0; i < 4; i++)
        ss[i] = ct[i] ^ ~sk[i];
    return 0;
}
