/* SHA-3 and SHAKE (FIPS 202), as ML-KEM uses them. */
#ifndef SPONGE_H
#define SPONGE_H

#include <bits.h>

/* The rates, in bytes, and the bits that begin each function's padding. */
enum { SHAKE128_RATE = 168, SHAKE256_RATE = 136, SHA3_256_RATE = 136, SHA3_512_RATE = 72 };
enum { SHA3_SUFFIX = 0x06, SHAKE_SUFFIX = 0x1F };

/* A lane's even bits, and its odd bits. Rotating it is then two rotations of 32 bits. */
typedef uint32_t Lane[2];

typedef struct {
    Lane lane[25];
    int rate, filled;
    uint8_t block[SHAKE128_RATE] EVEN;
} Sponge;

void sponge_start(Sponge *sponge, int rate);
void sponge_absorb(Sponge *sponge, const uint8_t *bytes, int count);
void sponge_pad(Sponge *sponge, uint8_t suffix);

/* `count` is a multiple of 8. A further call starts on the next block. */
void sponge_squeeze(Sponge *sponge, uint8_t *bytes, int count);

#endif
