/* The 68000 is big-endian. */
#pragma once
#include "sys/bswap.h"

#define __LITTLE_ENDIAN 1234
#define __BIG_ENDIAN 4321
#define __PDP_ENDIAN 3412
#define __BYTE_ORDER __BIG_ENDIAN
#define LITTLE_ENDIAN __LITTLE_ENDIAN
#define BIG_ENDIAN __BIG_ENDIAN
#define PDP_ENDIAN __PDP_ENDIAN
#define BYTE_ORDER __BYTE_ORDER

#define htobe16(x) ((unsigned short)(x))
#define be16toh(x) ((unsigned short)(x))
#define htole16(x) __bswap_16(x)
#define le16toh(x) __bswap_16(x)

#define htobe32(x) __as_32_bits(x)
#define be32toh(x) __as_32_bits(x)
#define htole32(x) __bswap_32(x)
#define le32toh(x) __bswap_32(x)

#define htobe64(x) ((unsigned long long)(x))
#define be64toh(x) ((unsigned long long)(x))
#define htole64(x) __bswap_64(x)
#define le64toh(x) __bswap_64(x)
