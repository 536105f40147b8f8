#pragma once
#include "stdint.h"

#define bswap_16(x) __builtin_bswap16(x)
#define bswap_64(x) __builtin_bswap64(x)

#if __SIZEOF_INT__ == 2
/* With a 16-bit int, __builtin_bswap32 swaps only 16 bits. */
static __inline__ uint32_t bswap_32(uint32_t __x)
{
    __asm__("ror.w #8,%0\n\tswap %0\n\tror.w #8,%0" : "+d"(__x) : : "cc");
    return __x;
}
#else
#define bswap_32(x) __builtin_bswap32(x)
#endif
