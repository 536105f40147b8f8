/* The SDK's bits.h without its 68000 assembly. Most of that only hides values from the optimiser. */
#ifndef BITS_H
#include <stdint.h>

#define __asm__(...)
#define multiply16 multiply16_on_68000
#include "../../include/bits.h"
#undef multiply16
#undef __asm__

INLINE uint32_t multiply16(uint16_t a, uint16_t b)
{
    return (uint32_t)a * b;
}
#endif
