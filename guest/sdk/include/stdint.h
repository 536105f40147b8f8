/* Fixed-width integers. Under -mshort the compiler's own __UINT32_TYPE__ has 16 bits. */
#ifndef STDINT_H
#define STDINT_H

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;

#if __SIZEOF_INT__ == 2
typedef long int32_t;
typedef unsigned long uint32_t;
#define INT32_C(n) n##L
#define UINT32_C(n) n##UL
#else
typedef int int32_t;
typedef unsigned uint32_t;
#define INT32_C(n) n
#define UINT32_C(n) n##U
#endif

typedef int8_t int_least8_t, int_fast8_t;
typedef uint8_t uint_least8_t, uint_fast8_t;
typedef int16_t int_least16_t, int_fast16_t;
typedef uint16_t uint_least16_t, uint_fast16_t;
typedef int32_t int_least32_t, int_fast32_t;
typedef uint32_t uint_least32_t, uint_fast32_t;
typedef int64_t int_least64_t, int_fast64_t, intmax_t;
typedef uint64_t uint_least64_t, uint_fast64_t, uintmax_t;
typedef int32_t intptr_t;
typedef uint32_t uintptr_t;

#define INT8_C(n) n
#define UINT8_C(n) n
#define INT16_C(n) n
#define UINT16_C(n) n##U
#define INT64_C(n) n##LL
#define UINT64_C(n) n##ULL

#define INT8_MAX 127
#define INT8_MIN (-128)
#define UINT8_MAX 255
#define INT16_MAX 32767
#define INT16_MIN (-INT16_MAX - 1)
#define UINT16_MAX 65535U
#define INT32_MAX INT32_C(2147483647)
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX UINT32_C(4294967295)
#define INT64_MAX 9223372036854775807LL
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 18446744073709551615ULL
#define SIZE_MAX ((__SIZE_TYPE__)-1)

#ifndef __cplusplus
_Static_assert(sizeof(uint16_t) == 2, "uint16_t");
#endif
#ifndef __cplusplus
_Static_assert(sizeof(uint32_t) == 4, "uint32_t");
#endif
#ifndef __cplusplus
_Static_assert(sizeof(uint64_t) == 8, "uint64_t");
#endif
#ifndef __cplusplus
_Static_assert(sizeof(uintptr_t) == sizeof(void *), "uintptr_t");
#endif

#endif
