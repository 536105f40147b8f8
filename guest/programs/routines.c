/* Holds the tuned runtime's routines, for tests/runtime to call one at a time. */
#include <stdint.h>

/* Naming a routine in a section that is kept links it. */
#define KEEP(names) __asm__(".section .rodata.routines, \"aR\"\n.even\n.long " names "\n.text")
#define KEEP_FOR_TYPE(t)                                                                                      \
    KEEP("__add" t "3, __sub" t "3, __mul" t "3, __div" t "3, __lt" t "2, __ge" t "2, __eq" t "2, __unord" t "2"); \
    KEEP("__floatsi" t ", __floatdi" t ", __floatunsi" t ", __floatundi" t);                                  \
    KEEP("__fix" t "si, __fix" t "di, __fixuns" t "si, __fixuns" t "di")

KEEP("__mulsi3, __udivsi3, __umodsi3, __divsi3, __modsi3");
KEEP("__muldi3, __udivdi3, __umoddi3, __divdi3, __moddi3, __ashldi3, __lshrdi3, __ashrdi3");
KEEP("__popcountsi2, __paritysi2, __clzsi2, __ctzsi2, __ffssi2, __clrsbsi2, __bswapsi2");
KEEP("__popcountdi2, __paritydi2, __clzdi2, __ctzdi2, __ffsdi2, __clrsbdi2, __bswapdi2");
KEEP("__negdi2, __cmpdi2, __ucmpdi2");
KEEP("memcpy, memmove, memset, memcmp, snprintf");
KEEP_FOR_TYPE("sf");
KEEP_FOR_TYPE("df");
KEEP("__addxf3, __mulxf3, __divxf3, __extendsfdf2, __truncdfsf2, sqrtf, sqrt, sqrtl");
KEEP("fabs, floor, ceil, trunc, round, rint, fmod, copysign, ldexp");
KEEP("exp, exp2, expm1, log, log2, log10, log1p, pow, cbrt, hypot, sinh, cosh, tanh");
KEEP("sin, cos, tan, asin, acos, atan, atan2");

/* Each routine returns here, to the host. */
__attribute__((used, retain)) void return_to_host(void)
{
    __asm__ volatile("trap #13");
}

uint8_t scratch[4096] __attribute__((used, retain, aligned(2)));

int32_t main(void)
{
    return 0;
}
