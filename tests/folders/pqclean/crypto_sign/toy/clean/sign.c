/* It signs by rejection sampling: a salt, the message and a tag. */
#include <string.h>
#include "api.h"
#include "fold.h"
#include "randombytes.h"

int PQCLEAN_TOY_CLEAN_crypto_sign_keypair(uint8_t *pk, uint8_t *sk)
{
    randombytes(sk, 4);
    for (int i = 0; i < 4; i++)
        pk[i] = sk[i];
    return 0;
}

int PQCLEAN_TOY_CLEAN_sign_with(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk, int bound)
{
    uint8_t *tag = sm + 1 + mlen;
    memmove(sm + 1, m, mlen);
    do {
        randombytes(sm, 1);
        memcpy(tag, sk, 4);
        fold(tag, sm, 1 + mlen);
    } while (tag[0] >= bound);
    *smlen = mlen + 5;
    return 0;
}

int PQCLEAN_TOY_CLEAN_crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk)
{
    uint8_t tag[4];
    memcpy(tag, pk, 4);
    fold(tag, sm, smlen - 4);
    if (memcmp(tag, sm + smlen - 4, 4))
        return -1;
    memmove(m, sm + 1, *mlen = smlen - 5);
    return 0;
}
