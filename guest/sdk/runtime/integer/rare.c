/* The rest of GCC's integer helpers, which few programs need. */
#include <stdint.h>
#include <stdlib.h>

typedef union {
    uint64_t all;
    struct {
        uint32_t high, low;
    };
} Wide;

/* Without branches, as those of count.c are. */
int __ffssi2(uint32_t x)
{
    return __builtin_popcountl(x ^ (x - 1)) & -(x != 0);
}

int __ffsdi2(uint64_t x)
{
    return __builtin_popcountll(x ^ (x - 1)) & -(x != 0);
}

int __clrsbsi2(int32_t x)
{
    return __builtin_clzl((uint32_t)(x ^ x >> 31) << 1 | 1);
}

int __clrsbdi2(int64_t x)
{
    return __builtin_clzll((uint64_t)(x ^ x >> 63) << 1 | 1);
}

uint32_t __bswapsi2(uint32_t x)
{
    __asm__("ror.w #8,%0\n\tswap %0\n\tror.w #8,%0" : "+d"(x) : : "cc");
    return x;
}

uint64_t __bswapdi2(uint64_t value)
{
    Wide x = {value};
    return (Wide){.high = __bswapsi2(x.low), .low = __bswapsi2(x.high)}.all;
}

uint64_t __negdi2(uint64_t x)
{
    return -x;
}

/* 0, 1 or 2. GCC reads the result of a comparison as a long, whatever the size of an int. */
long __cmpdi2(int64_t a, int64_t b)
{
    return 1 + (a > b) - (a < b);
}

long __ucmpdi2(uint64_t a, uint64_t b)
{
    return 1 + (a > b) - (a < b);
}

uint64_t __udivmoddi4(uint64_t a, uint64_t b, uint64_t *remainder)
{
    uint64_t quotient = a / b;
    if (remainder)
        *remainder = a - quotient * b;
    return quotient;
}

int64_t __divmoddi4(int64_t a, int64_t b, int64_t *remainder)
{
    int64_t quotient = a / b;
    *remainder = a - quotient * b;
    return quotient;
}

/* What -ftrapv calls. */
#define TRAPPING(type, name, operation)                    \
    type name(type a, type b)                              \
    {                                                      \
        type result;                                       \
        if (__builtin_##operation##_overflow(a, b, &result)) \
            abort();                                       \
        return result;                                     \
    }
#define ALL_TRAPPING(type, mode)                                 \
    TRAPPING(type, __addv##mode##3, add)                         \
    TRAPPING(type, __subv##mode##3, sub)                         \
    TRAPPING(type, __mulv##mode##3, mul)                         \
    type __negv##mode##2(type a) { return __subv##mode##3(0, a); } \
    type __absv##mode##2(type a) { return a < 0 ? __negv##mode##2(a) : a; }

ALL_TRAPPING(int32_t, si)
ALL_TRAPPING(int64_t, di)
