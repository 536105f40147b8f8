/* See polynomial.h. */
#include "polynomial.h"

enum { ROOT = 17, MINUS_INVERSE_Q = 3327, INVERSE_128 = 3303, TWO_TO_16 = 65536UL % Q };

#define FACTOR(value) ((Factor){value, (uint32_t)(value) * 65536 / Q})

/* Any x times a factor, below 2q. */
INLINE uint16_t times(uint16_t x, Factor factor)
{
    uint16_t quotient = multiply16(x, factor.quotient) >> 16;
    return multiply16(x, factor.value) - multiply16(quotient, Q);
}

/* Any x, below 2q. */
INLINE uint16_t shrink(uint16_t x)
{
    return x - multiply16(multiply16(x, FACTOR(1).quotient) >> 16, Q);
}

/* All ones if x, which is below 2q, is below q. */
INLINE uint16_t is_below_q(uint16_t x)
{
    return (int16_t)(x - Q) >> 15;
}

/* From below 2q to below q. */
INLINE uint16_t least(uint16_t x)
{
    return x - Q + (is_below_q(x) & Q);
}

/* Montgomery's x / 2^16. */
INLINE uint16_t divide_by_2_16(uint32_t x)
{
    return (x + multiply16(multiply16(x, MINUS_INVERSE_Q), Q)) >> 16;
}

void roots_fill(Roots *roots)
{
    uint16_t power = 1;

    for (int i = 0; i < N / 2; i++, power = least(times(power, FACTOR(ROOT)))) {
        int reversed = 0;
        for (int bit = 1; bit < N / 2; bit *= 2)
            reversed = 2 * reversed + ((i & bit) != 0);
        roots->zeta[reversed] = FACTOR(power);
    }
}

/* Each of the seven layers adds 2q to the bound, and 16q still fits 16 bits. */
void polynomial_transform(const Roots *roots, Polynomial p)
{
    const Factor *next = roots->zeta + 1;

    for (int span = N / 2; span >= 2; span /= 2) {
        for (uint16_t *low = p; low < p + N; low += span) {
            Factor zeta = *next++;
            for (uint16_t *high = low + span, *end = high; low != end; low++, high++) {
                uint16_t product = times(*high, zeta);
                *high = *low + 2 * Q - product;
                *low += product;
            }
        }
    }
    for (uint16_t *end = p + N; p != end; p++)
        *p = least(shrink(*p));
}

void polynomial_inner_product(const Roots *roots, Polynomial sum, const Polynomial *secret, const Polynomial *public)
{
    for (unsigned pair = 0; pair < N / 2; pair++) {
        Factor zeta = roots->zeta[N / 4 + pair / 2];
        uint32_t constant = 0, linear = 0;

#pragma GCC unroll 2
        for (int i = 0; i < RANK; i++) {
            const uint16_t *a = secret[i] + 2 * pair, *b = public[i] + 2 * pair;
            uint16_t wrapped = pair % 2 == 0 ? times(a[1], zeta) : 2 * Q - times(a[1], zeta);
            constant += multiply16(a[0], b[0]) + multiply16(wrapped, b[1]);
            linear += multiply16(a[0], b[1]) + multiply16(a[1], b[0]);
        }
        *sum++ = divide_by_2_16(constant);
        *sum++ = divide_by_2_16(linear);
    }
}

INLINE void scale(Polynomial p, Factor factor)
{
    for (uint16_t *end = p + N; p != end; p++)
        *p = times(*p, factor);
}

void polynomial_unscale(Polynomial p)
{
    scale(p, FACTOR(TWO_TO_16));
}

/* Sums double their bound in each layer, so every third one shrinks them, from 16q. */
void polynomial_transform_back(const Roots *roots, Polynomial p)
{
    const Factor *next = roots->zeta + N / 2;

    for (int span = 2, layer = 1; span <= N / 2; span *= 2, layer++) {
        int shrinks = layer % 3 == 0;

        for (uint16_t *low = p; low < p + N; low += span) {
            Factor zeta = *--next;
            for (uint16_t *high = low + span, *end = high; low != end; low++, high++) {
                uint16_t sum = *low + *high;
                *high = times(*high + 8U * Q - *low, zeta);
                *low = shrinks ? shrink(sum) : sum;
            }
        }
    }
    scale(p, FACTOR((uint32_t)INVERSE_128 * TWO_TO_16 % Q));
}

void polynomial_add(Polynomial sum, const Polynomial other)
{
    for (uint16_t *end = sum + N; sum != end; sum++)
        *sum = least(least(*sum) + least(*other++));
}

void polynomial_subtract(Polynomial difference, const Polynomial other)
{
    for (uint16_t *end = difference + N; difference != end; difference++)
        *difference = least(least(*difference) + Q - least(*other++));
}

/* Three bytes hold two numbers of 12 bits. */
INLINE uint16_t first_of_two(const uint8_t *bytes)
{
    return bytes[0] | (bytes[1] & 15) << 8;
}

INLINE uint16_t second_of_two(const uint8_t *bytes)
{
    return bytes[1] >> 4 | bytes[2] << 4;
}

void polynomial_uniform(Sponge *sponge, Polynomial p, const uint8_t *seed, uint8_t column, uint8_t row)
{
    uint8_t place[2] EVEN = {column, row}, block[SHAKE128_RATE];

    sponge_start(sponge, SHAKE128_RATE);
    sponge_absorb(sponge, seed, SEED_BYTES);
    sponge_absorb(sponge, place, sizeof place);
    sponge_pad(sponge, SHAKE_SUFFIX);
    for (uint16_t *end = p + N; p != end;) {
        sponge_squeeze(sponge, block, sizeof block);
        for (const uint8_t *bytes = block; bytes != block + sizeof block && p != end; bytes += 3) {
            uint16_t first = first_of_two(bytes), second = second_of_two(bytes);
            if (first < Q)
                *p++ = first;
            if (second < Q && p != end)
                *p++ = second;
        }
    }
}

/* Two coefficients from 4 eta bits: each is the count of ones in one group less that in the next. */
INLINE uint16_t *two_differences(uint16_t *p, uint16_t bits, int eta)
{
    uint16_t lowest = eta == 2 ? 0x55 : 0x249, group = (1 << eta) - 1;
    uint16_t counts = (bits & lowest) + (bits >> 1 & lowest) + (eta == 3 ? bits >> 2 & lowest : 0);

    *p++ = Q + (counts & group) - (counts >> eta & group);
    *p++ = Q + (counts >> 2 * eta & group) - (counts >> 3 * eta);
    return p;
}

void polynomial_noise(Sponge *sponge, Polynomial p, const uint8_t *seed, uint8_t counter, int eta)
{
    uint8_t stream[3 * N / 4];
    const uint8_t *bytes = stream;

    sponge_start(sponge, SHAKE256_RATE);
    sponge_absorb(sponge, seed, SEED_BYTES);
    sponge_absorb(sponge, &counter, 1);
    sponge_pad(sponge, SHAKE_SUFFIX);
    sponge_squeeze(sponge, stream, eta * (N / 4));
    for (uint16_t *end = p + N; p != end;) {
        if (eta == 2) {
            p = two_differences(p, *bytes++, 2);
        } else {
            p = two_differences(p, first_of_two(bytes), 3);
            p = two_differences(p, second_of_two(bytes), 3);
            bytes += 3;
        }
    }
}

/* x 2^bits / q, rounded, without DIVU, whose time depends on the dividend. The estimate is right
 * or one short. */
INLINE uint16_t compress(uint16_t x, int bits, uint16_t ratio)
{
    uint16_t estimate = multiply16(x, ratio) >> 16;
    uint16_t rest = (uint16_t)(x << bits) + Q / 2 - multiply16(estimate, Q);

    return (estimate + 1 + is_below_q(rest)) & ((1 << bits) - 1);
}

uint8_t *polynomial_write(uint8_t *bytes, const Polynomial p, int bits)
{
    uint16_t ratio = (65536UL << bits) / Q;
    uint32_t pending = 0;
    int held = 0;

    for (const uint16_t *end = p + N; p != end; p++) {
        pending |= (uint32_t)(bits == FULL_BITS ? *p : compress(*p, bits, ratio)) << held;
        for (held += bits; held >= 8; held -= 8, pending >>= 8)
            *bytes++ = pending;
    }
    return bytes;
}

const uint8_t *polynomial_read(Polynomial p, const uint8_t *bytes, int bits)
{
    uint16_t mask = (1 << bits) - 1;
    uint32_t pending = 0;
    int held = 0;

    for (uint16_t *end = p + N; p != end; held -= bits, pending >>= bits) {
        for (; held < bits; held += 8)
            pending |= (uint32_t)*bytes++ << held;
        uint16_t field = pending & mask;
        *p++ = bits == FULL_BITS ? field : (multiply16(field, Q) + mask / 2 + 1) >> bits;
    }
    return bytes;
}
