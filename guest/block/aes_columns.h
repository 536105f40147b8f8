/* AES on whole columns: the S-box, and MixColumn without tables. */
#ifndef AES_COLUMNS_H
#define AES_COLUMNS_H

#include "block/aes_tables.h"
#include <guest.h>

enum { MAX_ROUNDS = 14, MAX_KEY_WORDS = 4 * (MAX_ROUNDS + 1) };

#define BYTE(column, row) ((uint8_t)((column) >> (24 - 8 * (row))))

/* Takes row n from column `cn`, through an S-box. */
#define SUBSTITUTED(sbox, c0, c1, c2, c3) \
    BYTES_TO_WORD(sbox[BYTE(c0, 0)], sbox[BYTE(c1, 1)], sbox[BYTE(c2, 2)], sbox[BYTE(c3, 3)])

/* Doubles four field elements at once. Gladman's code reduces them with a product. */
INLINE uint32_t double_bytes(uint32_t column)
{
    uint32_t carries = column & 0x80808080;
#ifdef VARIANT_PAPER
    return (column & 0x7F7F7F7F) << 1 ^ (carries >> 7) * 27;
#else
    return (column ^ carries) << 1 ^ ((carries - (carries >> 7)) & 0x1B1B1B1B);
#endif
}

INLINE uint32_t mix_column(uint32_t column)
{
    uint32_t doubled = double_bytes(column);
    return doubled ^ rotl32(doubled ^ column, 8) ^ rotl32(column, 16) ^ rotl32(column, 24);
}

/* The inverse polynomial is the forward one times 4x^2 + 5. */
INLINE uint32_t unmix_column(uint32_t column)
{
    uint32_t quadrupled = double_bytes(double_bytes(column));
    return mix_column(column ^ quadrupled ^ rotl32(quadrupled, 16));
}

#endif
