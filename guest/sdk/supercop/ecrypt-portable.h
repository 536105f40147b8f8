/* eSTREAM's integer types, rotations and conversions of byte order. */
#ifndef ECRYPT_PORTABLE
#define ECRYPT_PORTABLE

#include "crypto_uint16.h"
#include "crypto_uint32.h"
#include "crypto_uint64.h"
#include "ecrypt-config.h"

typedef signed I8T s8;
typedef unsigned I8T u8;
#define U8V(v) ((u8)(v))
#define ROTL8(v, n) U8V(U8V(v) << ((n) & 7) | U8V(v) >> (-(n) & 7))
#define ROTR8(v, n) ROTL8(v, 8 - (n))

typedef signed I16T s16;
typedef unsigned I16T u16;
#define U16V(v) ((u16)(v))
#define ROTL16(v, n) U16V(U16V(v) << ((n) & 15) | U16V(v) >> (-(n) & 15))
#define ROTR16(v, n) ROTL16(v, 16 - (n))
#define SWAP16(v) ROTL16(v, 8)
#define U8TO16_LITTLE(p) crypto_uint16_load((const u8 *)(p))
#define U16TO8_LITTLE(p, v) crypto_uint16_store((u8 *)(p), v)
#define U8TO16_BIG(p) crypto_uint16_load_bigendian((const u8 *)(p))
#define U16TO8_BIG(p, v) crypto_uint16_store_bigendian((u8 *)(p), v)

typedef signed I32T s32;
typedef unsigned I32T u32;
#define U32V(v) ((u32)(v))
#define ROTL32(v, n) U32V(U32V(v) << ((n) & 31) | U32V(v) >> (-(n) & 31))
#define ROTR32(v, n) ROTL32(v, 32 - (n))
#define SWAP32(v) ((u32)SWAP16(v) << 16 | SWAP16(U32V(v) >> 16))
#define U8TO32_LITTLE(p) crypto_uint32_load((const u8 *)(p))
#define U32TO8_LITTLE(p, v) crypto_uint32_store((u8 *)(p), v)
#define U8TO32_BIG(p) crypto_uint32_load_bigendian((const u8 *)(p))
#define U32TO8_BIG(p, v) crypto_uint32_store_bigendian((u8 *)(p), v)

typedef signed I64T s64;
typedef unsigned I64T u64;
#define U64V(v) ((u64)(v))
#define ROTL64(v, n) U64V(U64V(v) << ((n) & 63) | U64V(v) >> (-(n) & 63))
#define ROTR64(v, n) ROTL64(v, 64 - (n))
#define SWAP64(v) ((u64)SWAP32(v) << 32 | SWAP32(U64V(v) >> 32))
#define U8TO64_LITTLE(p) crypto_uint64_load((const u8 *)(p))
#define U64TO8_LITTLE(p, v) crypto_uint64_store((u8 *)(p), v)
#define U8TO64_BIG(p) crypto_uint64_load_bigendian((const u8 *)(p))
#define U64TO8_BIG(p, v) crypto_uint64_store_bigendian((u8 *)(p), v)

#ifdef ECRYPT_BIG_ENDIAN
#define U16TO16_BIG(v) (v)
#define U16TO16_LITTLE(v) SWAP16(v)
#define U32TO32_BIG(v) (v)
#define U32TO32_LITTLE(v) SWAP32(v)
#define U64TO64_BIG(v) (v)
#define U64TO64_LITTLE(v) SWAP64(v)
#else
#define U16TO16_LITTLE(v) (v)
#define U16TO16_BIG(v) SWAP16(v)
#define U32TO32_LITTLE(v) (v)
#define U32TO32_BIG(v) SWAP32(v)
#define U64TO64_LITTLE(v) (v)
#define U64TO64_BIG(v) SWAP64(v)
#endif

/* Declares `name`, whose member `b` is an aligned array. */
#define ALIGN(type, name, count) union { type b[count]; MAXT l[1]; } name

#endif
