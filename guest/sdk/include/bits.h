/* Rotations and byte order. Loads and stores go a byte at a time, so any address will do. */
#ifndef BITS_H
#define BITS_H

#include <stdint.h>

/* Expanded in place under every flag set, as the macros of period code were. */
#define INLINE static inline __attribute__((always_inline))

/* A word or long access at an odd address is an address error, and GCC puts byte arrays anywhere. */
#define EVEN __attribute__((aligned(2)))

/* The 68000's own ROL and ROR. The count is taken modulo 32. */
INLINE uint32_t rotl32_instruction(uint32_t x, unsigned count)
{
    return x << (count & 31) | x >> (-count & 31);
}

INLINE uint32_t rotr32_instruction(uint32_t x, unsigned count)
{
    return x >> (count & 31) | x << (-count & 31);
}

#ifdef VARIANT_PAPER
/* CodeWarrior never turned two shifts and an OR into a rotate. Hiding one half stops GCC too. */
INLINE uint32_t rotl32(uint32_t x, unsigned count)
{
    uint32_t high = x << (count & 31);
    __asm__("" : "+d"(high));
    return high | x >> (32 - (count & 31)) % 32;
}

INLINE uint32_t rotr32(uint32_t x, unsigned count)
{
    uint32_t low = x >> (count & 31);
    __asm__("" : "+d"(low));
    return low | x << (32 - (count & 31)) % 32;
}
#else
#define rotl32 rotl32_instruction
#define rotr32 rotr32_instruction
#endif

INLINE uint16_t load16_be(const uint8_t *p)
{
    return (uint16_t)p[0] << 8 | p[1];
}

INLINE uint32_t load32_be(const uint8_t *p)
{
    return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}

INLINE uint32_t load32_le(const uint8_t *p)
{
    return (uint32_t)p[3] << 24 | (uint32_t)p[2] << 16 | (uint32_t)p[1] << 8 | p[0];
}

INLINE void store16_be(uint8_t *p, uint16_t x)
{
    p[0] = x >> 8;
    p[1] = x;
}

INLINE void store32_be(uint8_t *p, uint32_t x)
{
    p[0] = x >> 24;
    p[1] = x >> 16;
    p[2] = x >> 8;
    p[3] = x;
}

INLINE void store32_le(uint8_t *p, uint32_t x)
{
    p[0] = x;
    p[1] = x >> 8;
    p[2] = x >> 16;
    p[3] = x >> 24;
}

/* Whether words and longs may be accessed at `p`. */
INLINE int is_even(const void *p)
{
    return ((uintptr_t)p & 1) == 0;
}

/* For a constant count. A rotation costs 2 clocks a bit and SWAP 4 in all, but GCC never combines
 * the two unless the value between them is hidden. */
INLINE uint32_t rotl32_shortest(uint32_t x, unsigned count)
{
    if (count > 8 && count < 24) {
        x = rotl32_instruction(x, 16);
        __asm__("" : "+d"(x));
        count -= 16;
    }
    return rotl32_instruction(x, count);
}

/* One MULU. Left to itself, GCC often widens the factors first and calls the 32-bit routine. */
INLINE uint32_t multiply16(uint16_t a, uint16_t b)
{
    uint32_t product;
    __asm__("mulu.w %2,%0" : "=d"(product) : "0"(a), "dm"(b) : "cc");
    return product;
}

#endif
