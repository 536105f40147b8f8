#ifndef BYTE_ROTATE_H
#define BYTE_ROTATE_H

#include <bits.h>

/* Two shifts and an OR, for the reason given at rotl32. */
INLINE uint8_t rotl8(uint8_t x, unsigned count)
{
    uint8_t high = x << count;
    __asm__("" : "+d"(high));
    return high | x >> (8 - count);
}

#endif
