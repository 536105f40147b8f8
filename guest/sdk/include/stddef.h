#pragma once

/* As wide as an int, since the compiler passes this type in its own calls to memcpy. */
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef struct {
    long double __widest;
} max_align_t;

#undef NULL
#ifdef __cplusplus
#define NULL __null
#else
typedef __WCHAR_TYPE__ wchar_t;
#define NULL ((void *)0)
#endif

#define offsetof(type, member) __builtin_offsetof(type, member)
