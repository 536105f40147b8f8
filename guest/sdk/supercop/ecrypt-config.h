/* The byte order and the integer types, under eSTREAM's names. */
#ifndef ECRYPT_CONFIG
#define ECRYPT_CONFIG

#include <limits.h>

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define ECRYPT_BIG_ENDIAN
#else
#define ECRYPT_LITTLE_ENDIAN
#endif

#define ECRYPT_I8T_IS_BYTE
#define I8T char
#define I16T short
#define I64T long long
#define U8C(v) (v##U)
#define U16C(v) (v##U)
#define U64C(v) (v##ULL)
#if __SIZEOF_INT__ == 4
#define I32T int
#define U32C(v) (v##U)
#else
#define I32T long
#define U32C(v) (v##UL)
#endif

/* The type with the strictest alignment. */
#define MAXT long long

#endif
