/* ML-KEM-512's polynomials (FIPS 203, section 4).
 *
 * The time of a MULU depends on its source operand alone, the second of multiply16. Here that is
 * always a constant or a public value. */
#ifndef POLYNOMIAL_H
#define POLYNOMIAL_H

#include "sponge.h"

enum { N = 256, Q = 3329, RANK = 2, SEED_BYTES = 32, FULL_BITS = 12 };

/* Coefficients are below 2q, unless a function says otherwise. */
typedef uint16_t Polynomial[N];

/* A constant factor, with value 2^16 / q for Shoup's method. */
typedef struct {
    uint16_t value, quotient;
} Factor;

/* The powers of 17, in bit-reversed order. */
typedef struct {
    Factor zeta[N / 2];
} Roots;

void roots_fill(Roots *roots);

/* The number-theoretic transform. It leaves coefficients below q. */
void polynomial_transform(const Roots *roots, Polynomial p);

/* The inner product of two transformed vectors of RANK, divided by 2^16. One of the next two must follow,
 * to take that factor out. */
void polynomial_inner_product(const Roots *roots, Polynomial sum, const Polynomial *secret, const Polynomial *public);
void polynomial_unscale(Polynomial p);
void polynomial_transform_back(const Roots *roots, Polynomial p);

/* Both leave coefficients below q, as encoding and compressing need them. */
void polynomial_add(Polynomial sum, const Polynomial other);
void polynomial_subtract(Polynomial difference, const Polynomial other);

/* SampleNTT, and SamplePolyCBD of PRF(seed, counter) with an eta of 2 or 3. */
void polynomial_uniform(Sponge *sponge, Polynomial p, const uint8_t *seed, uint8_t column, uint8_t row);
void polynomial_noise(Sponge *sponge, Polynomial p, const uint8_t *seed, uint8_t counter, int eta);

/* ByteEncode after Compress, and Decompress after ByteDecode. With FULL_BITS nothing is compressed.
 * Both return the address after the bytes. */
uint8_t *polynomial_write(uint8_t *bytes, const Polynomial p, int bits);
const uint8_t *polynomial_read(Polynomial p, const uint8_t *bytes, int bits);

#endif
