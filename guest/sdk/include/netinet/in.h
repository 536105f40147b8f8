/* Only the byte order of the network, which is the 68000's own. */
#pragma once
#include "../stdint.h"

#define htons(x) ((uint16_t)(x))
#define ntohs(x) ((uint16_t)(x))
#define htonl(x) ((uint32_t)(x))
#define ntohl(x) ((uint32_t)(x))
