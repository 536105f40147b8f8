#include <string.h>
#include "crypto_hashblocks_mix.h"
#include "crypto_sign.h"
#include "randombytes.h"

typedef unsigned long long Length;

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk)
{
    randombytes(sk, 8);
    memcpy(pk, sk, 8);
    return 0;
}

int crypto_sign(unsigned char *sm, Length *smlen, const unsigned char *m, Length mlen, const unsigned char *sk)
{
    memmove(sm, m, mlen);
    memcpy(sm + mlen, sk, 8);
    *smlen = mlen + 8;
    return crypto_hashblocks_mix(sm + mlen, sm, mlen);
}

int crypto_sign_open(unsigned char *m, Length *mlen, const unsigned char *sm, Length smlen, const unsigned char *pk)
{
    unsigned char expected[8];
    memcpy(expected, pk, 8);
    crypto_hashblocks_mix(expected, sm, *mlen = smlen - 8);
    if (memcmp(expected, sm + *mlen, 8))
        return -1;
    memmove(m, sm, *mlen);
    return 0;
}
