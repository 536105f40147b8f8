/* The 68000 is big-endian. */
#pragma once
#include "byteswap.h"

#define __LITTLE_ENDIAN 1234
#define __BIG_ENDIAN 4321
#define __PDP_ENDIAN 3412
#define __BYTE_ORDER __BIG_ENDIAN
#define LITTLE_ENDIAN __LITTLE_ENDIAN
#define BIG_ENDIAN __BIG_ENDIAN
#define PDP_ENDIAN __PDP_ENDIAN
#define BYTE_ORDER __BYTE_ORDER

#define htobe16(x) ((uint16_t)(x))
#define be16toh(x) ((uint16_t)(x))
#define htole16(x) bswap_16(x)
#define le16toh(x) bswap_16(x)

#define htobe32(x) ((uint32_t)(x))
#define be32toh(x) ((uint32_t)(x))
#define htole32(x) bswap_32(x)
#define le32toh(x) bswap_32(x)

#define htobe64(x) ((uint64_t)(x))
#define be64toh(x) ((uint64_t)(x))
#define htole64(x) bswap_64(x)
#define le64toh(x) bswap_64(x)
