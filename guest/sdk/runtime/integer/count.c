/* What GCC calls for __builtin_popcount, _parity, _clz and _ctz, and their long long forms. */
#include <stdint.h>

int __popcountsi2(uint32_t x)
{
    x -= x >> 1 & 0x55555555;
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    x = (x + (x >> 4)) & 0x0F0F0F0F;
    x += x >> 16;
    return (x + (x >> 8)) & 63;
}

int __popcountdi2(uint64_t x)
{
    return __popcountsi2(x >> 32) + __popcountsi2(x);
}

int __paritysi2(uint32_t x)
{
    return __popcountsi2(x) & 1;
}

int __paritydi2(uint64_t x)
{
    return __paritysi2(x >> 32 ^ x);
}

int __clzsi2(uint32_t x)
{
    for (int shift = 1; shift < 32; shift *= 2)
        x |= x >> shift;
    return __popcountsi2(~x);
}

int __clzdi2(uint64_t x)
{
    return x >> 32 ? __clzsi2(x >> 32) : 32 + __clzsi2(x);
}

int __ctzsi2(uint32_t x)
{
    return __popcountsi2(~x & (x - 1));
}

int __ctzdi2(uint64_t x)
{
    return __popcountdi2(~x & (x - 1));
}
