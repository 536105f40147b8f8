#pragma once
#include "../stddef.h"
#include "cdefs.h"

typedef __PTRDIFF_TYPE__ ssize_t;
typedef long off_t, time_t, clock_t, suseconds_t;
typedef int pid_t, clockid_t;
typedef unsigned mode_t;

/* As on Linux, stdint.h's unsigned types do not come with this header: old code defines its own. */
typedef signed char int8_t;
typedef short int16_t;
__extension__ typedef long long int64_t;
typedef unsigned char u_int8_t;
typedef unsigned short u_int16_t;
__extension__ typedef unsigned long long u_int64_t;
#if __SIZEOF_INT__ == 2
typedef long int32_t;
typedef unsigned long u_int32_t;
#else
typedef int int32_t;
typedef unsigned u_int32_t;
#endif

#if !defined __STRICT_ANSI__ || defined _DEFAULT_SOURCE || defined _GNU_SOURCE
/* Without it, a test of BYTE_ORDER == LITTLE_ENDIAN would compare two zeros, and pass. */
#include "../endian.h"

typedef unsigned char u_char;
typedef unsigned short u_short, ushort;
typedef unsigned u_int, uint;
typedef unsigned long u_long, ulong;
#endif
