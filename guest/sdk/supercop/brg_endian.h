/* The byte order, under the names that Brian Gladman's code and its descendants ask for. */
#ifndef _BRG_ENDIAN_H
#define _BRG_ENDIAN_H

#define IS_BIG_ENDIAN 4321
#define IS_LITTLE_ENDIAN 1234
#define PLATFORM_BYTE_ORDER __BYTE_ORDER__

#endif
