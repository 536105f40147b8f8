/* ML-KEM-512: FIPS 203's internal algorithms, which are given their randomness.
 * The image defines KEYGEN, ENCAPSULATE or DECAPSULATE.
 *
 *                  key          extra             result
 *   KEYGEN         d, z                           dk, which holds ek
 *   ENCAPSULATE    m            ek                the shared secret, c
 *   DECAPSULATE    dk_PKE, z    ek, H(ek), c      the shared secret */
#include <guest.h>
#include <secret.h>
#include <string.h>

#include "polynomial.h"

enum { ETA_1 = 3, ETA_2 = 2, U_BITS = 10, V_BITS = 4 };
enum {
    VECTOR_BYTES = RANK * N / 8 * FULL_BITS,
    PUBLIC_BYTES = VECTOR_BYTES + SEED_BYTES,
    PRIVATE_BYTES = VECTOR_BYTES + PUBLIC_BYTES + 2 * SEED_BYTES,
    CIPHERTEXT_BYTES = N / 8 * (RANK * U_BITS + V_BITS),
};

#if defined(KEYGEN)
enum { RESULT_BYTES = PRIVATE_BYTES };
#elif defined(ENCAPSULATE)
enum { RESULT_BYTES = SEED_BYTES + CIPHERTEXT_BYTES };
#else
enum { RESULT_BYTES = SEED_BYTES };
#endif

/* The matrix is never held whole: each row is drawn as it is needed. */
struct Context {
    Roots roots;
    Sponge sponge;
    Polynomial secret[RANK], public[RANK];
    Polynomial sum, term;
    uint8_t result[RESULT_BYTES];
#ifdef DECAPSULATE
    uint8_t ciphertext[CIPHERTEXT_BYTES];
#endif
};

GUEST_NEEDS(sizeof(Context), 1024);

/* G: SHA3-512 of a seed and some more bytes. */
static void hash_g(Sponge *sponge, uint8_t *two_seeds, const uint8_t *seed, const uint8_t *more, int count)
{
    sponge_start(sponge, SHA3_512_RATE);
    sponge_absorb(sponge, seed, SEED_BYTES);
    sponge_absorb(sponge, more, count);
    sponge_pad(sponge, SHA3_SUFFIX);
    sponge_squeeze(sponge, two_seeds, 2 * SEED_BYTES);
}

#ifndef DECAPSULATE
/* H: SHA3-256. */
static void hash_public_key(Sponge *sponge, uint8_t *digest, const uint8_t *public_key)
{
    sponge_start(sponge, SHA3_256_RATE);
    sponge_absorb(sponge, public_key, PUBLIC_BYTES);
    sponge_pad(sponge, SHA3_SUFFIX);
    sponge_squeeze(sponge, digest, SEED_BYTES);
}
#endif

static void draw_secret(Context *kem, const uint8_t *seed)
{
    for (int i = 0; i < RANK; i++) {
        polynomial_noise(&kem->sponge, kem->secret[i], seed, i, ETA_1);
        polynomial_transform(&kem->roots, kem->secret[i]);
    }
}

static void multiply_vectors(Context *kem)
{
    polynomial_inner_product(&kem->roots, kem->sum, kem->secret, kem->public);
}

#ifndef KEYGEN
static void add_error(Context *kem, const uint8_t *seed, int counter)
{
    polynomial_transform_back(&kem->roots, kem->sum);
    polynomial_noise(&kem->sponge, kem->term, seed, counter, ETA_2);
    polynomial_add(kem->sum, kem->term);
}

/* K-PKE.Encrypt */
static void encrypt(Context *kem, uint8_t *ciphertext, const uint8_t *public_key, const uint8_t *message,
                    const uint8_t *seed)
{
    draw_secret(kem, seed);
    for (int i = 0; i < RANK; i++) {
        for (int j = 0; j < RANK; j++)
            polynomial_uniform(&kem->sponge, kem->public[j], public_key + VECTOR_BYTES, i, j);
        multiply_vectors(kem);
        add_error(kem, seed, RANK + i);
        ciphertext = polynomial_write(ciphertext, kem->sum, U_BITS);
    }

    for (int i = 0; i < RANK; i++)
        public_key = polynomial_read(kem->public[i], public_key, FULL_BITS);
    multiply_vectors(kem);
    add_error(kem, seed, 2 * RANK);
    polynomial_read(kem->term, message, 1);
    polynomial_add(kem->sum, kem->term);
    polynomial_write(ciphertext, kem->sum, V_BITS);
}
#endif

#if defined(KEYGEN)

Status guest_operate(Context *kem, const Parameters *parameters)
{
    const uint8_t *d = parameters->key.data, *z = d + SEED_BYTES, rank = RANK;
    uint8_t seeds[2 * SEED_BYTES], *rho = seeds, *sigma = seeds + SEED_BYTES, *out = kem->result;

    hash_g(&kem->sponge, seeds, d, &rank, 1);
    DECLASSIFY(rho, SEED_BYTES); /* It ends the public key. */
    draw_secret(kem, sigma);
    for (int i = 0; i < RANK; i++)
        out = polynomial_write(out, kem->secret[i], FULL_BITS);

    for (int i = 0; i < RANK; i++) {
        for (int j = 0; j < RANK; j++)
            polynomial_uniform(&kem->sponge, kem->public[j], rho, j, i);
        multiply_vectors(kem);
        polynomial_unscale(kem->sum);
        polynomial_noise(&kem->sponge, kem->term, sigma, RANK + i, ETA_1);
        polynomial_transform(&kem->roots, kem->term);
        polynomial_add(kem->sum, kem->term);
        out = polynomial_write(out, kem->sum, FULL_BITS);
    }
    memcpy(out, rho, SEED_BYTES);
    hash_public_key(&kem->sponge, out + SEED_BYTES, kem->result + VECTOR_BYTES);
    memcpy(out + 2 * SEED_BYTES, z, SEED_BYTES);
    return STATUS_OK;
}

#elif defined(ENCAPSULATE)

Status guest_operate(Context *kem, const Parameters *parameters)
{
    const uint8_t *message = parameters->key.data, *public_key = parameters->extra.data;
    uint8_t digest[SEED_BYTES], seeds[2 * SEED_BYTES];

    hash_public_key(&kem->sponge, digest, public_key);
    hash_g(&kem->sponge, seeds, message, digest, SEED_BYTES);
    memcpy(kem->result, seeds, SEED_BYTES);
    encrypt(kem, kem->result + SEED_BYTES, public_key, message, seeds + SEED_BYTES);
    return STATUS_OK;
}

#elif defined(DECAPSULATE)

/* K-PKE.Decrypt */
static void decrypt(Context *kem, uint8_t *message, const uint8_t *private_key, const uint8_t *ciphertext)
{
    for (int i = 0; i < RANK; i++) {
        private_key = polynomial_read(kem->secret[i], private_key, FULL_BITS);
        ciphertext = polynomial_read(kem->public[i], ciphertext, U_BITS);
        polynomial_transform(&kem->roots, kem->public[i]);
    }
    multiply_vectors(kem);
    polynomial_transform_back(&kem->roots, kem->sum);
    polynomial_read(kem->term, ciphertext, V_BITS);
    polynomial_subtract(kem->term, kem->sum);
    polynomial_write(message, kem->term, 1);
}

/* A ciphertext that does not encrypt again to itself gets the secret J(z, c), without a branch. */
Status guest_operate(Context *kem, const Parameters *parameters)
{
    const uint8_t *private_key = parameters->key.data, *z = private_key + VECTOR_BYTES;
    const uint8_t *public_key = parameters->extra.data, *digest = public_key + PUBLIC_BYTES;
    const uint8_t *ciphertext = digest + SEED_BYTES;
    uint8_t message[SEED_BYTES], seeds[2 * SEED_BYTES], difference = 0;

    decrypt(kem, message, private_key, ciphertext);
    hash_g(&kem->sponge, seeds, message, digest, SEED_BYTES);
    encrypt(kem, kem->ciphertext, public_key, message, seeds + SEED_BYTES);

    sponge_start(&kem->sponge, SHAKE256_RATE);
    sponge_absorb(&kem->sponge, z, SEED_BYTES);
    sponge_absorb(&kem->sponge, ciphertext, CIPHERTEXT_BYTES);
    sponge_pad(&kem->sponge, SHAKE_SUFFIX);
    sponge_squeeze(&kem->sponge, kem->result, SEED_BYTES);

    for (int i = 0; i < CIPHERTEXT_BYTES; i++)
        difference |= ciphertext[i] ^ kem->ciphertext[i];
    uint8_t equal = (difference - 1U) >> 8;
    for (int i = 0; i < SEED_BYTES; i++)
        kem->result[i] ^= (kem->result[i] ^ seeds[i]) & equal;
    return STATUS_OK;
}

#endif

/* The roots are constants, which a library would hold as a table. */
Status guest_prepare(Context *kem, __attribute__((unused)) const Parameters *parameters)
{
    roots_fill(&kem->roots);
    return STATUS_OK;
}

Status guest_finish(Context *kem, uint8_t *result)
{
    memcpy(result, kem->result, RESULT_BYTES);
    return STATUS_OK;
}
