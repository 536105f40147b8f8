/* For byteswap.h and endian.h. */
#pragma once

#define __bswap_16(x) __builtin_bswap16(x)
#define __bswap_64(x) __builtin_bswap64(x)

#if __SIZEOF_INT__ == 2
/* With a 16-bit int, __builtin_bswap32 swaps only 16 bits. */
static __inline__ unsigned long __bswap_32(unsigned long __x)
{
    __asm__("ror.w #8,%0\n\tswap %0\n\tror.w #8,%0" : "+d"(__x) : : "cc");
    return __x;
}
#define __as_32_bits(x) ((unsigned long)(x))
#else
#define __bswap_32(x) __builtin_bswap32(x)
#define __as_32_bits(x) ((unsigned)(x))
#endif
