#ifndef STDDEF_H
#define STDDEF_H

/* As wide as an int, since the compiler passes this type in its own calls to memcpy. */
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;

#ifndef __cplusplus
_Static_assert(sizeof(size_t) == sizeof(int), "size_t");
#endif

#define NULL ((void *)0)
#define offsetof(type, member) __builtin_offsetof(type, member)

#endif
