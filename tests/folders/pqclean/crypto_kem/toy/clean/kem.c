/* Its public key is too long for a chunk of Palm OS. */
#include "api.h"
#include "fold.h"
#include "randombytes.h"

enum { KEY_BYTES = PQCLEAN_TOY_CLEAN_CRYPTO_PUBLICKEYBYTES };

int PQCLEAN_TOY_CLEAN_crypto_kem_keypair(uint8_t *pk, uint8_t *sk)
{
    randombytes(sk, 4);
    for (unsigned i = 0; i < KEY_BYTES; i++)
        pk[i] = sk[i % 4];
    return 0;
}

int PQCLEAN_TOY_CLEAN_crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk)
{
    randombytes(ct, 4);
    return PQCLEAN_TOY_CLEAN_crypto_kem_dec(ss, ct, pk + KEY_BYTES - 4);
}

int PQCLEAN_TOY_CLEAN_crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    /* The time depends on the ciphertext, which is public. */
    for (volatile int i = 0; i < ct[0] % 8; i++)
        continue;
    for (int i = 0; i < 4; i++)
        ss[i] = ct[i];
    fold(ss, sk, 4);
    return 0;
}
