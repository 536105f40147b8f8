#include <stddef.h>
#include <stdint.h>

#define PQCLEAN_TOY_CLEAN_CRYPTO_ALGNAME "Toy"
#define PQCLEAN_TOY_CLEAN_CRYPTO_PUBLICKEYBYTES 4
#define PQCLEAN_TOY_CLEAN_CRYPTO_SECRETKEYBYTES 4
#define PQCLEAN_TOY_CLEAN_CRYPTO_BYTES 9

int PQCLEAN_TOY_CLEAN_crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int PQCLEAN_TOY_CLEAN_sign_with(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk, int bound);
#define PQCLEAN_TOY_CLEAN_crypto_sign(sm, smlen, m, mlen, sk) PQCLEAN_TOY_CLEAN_sign_with(sm, smlen, m, mlen, sk, 32)
int PQCLEAN_TOY_CLEAN_crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk);
