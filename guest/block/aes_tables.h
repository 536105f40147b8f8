/* The S-box of FIPS 197, and the constant expressions that derive every other AES table from it.
 * A column is a word whose most significant byte is the top row. */
#ifndef AES_TABLES_H
#define AES_TABLES_H

#include <stdint.h>

/* Expands to f(x, S[x], arg) for every byte x. */
#define AES_SBOX(f, arg) \
    AES_ROW(f, arg, 0x00, 63, 7C, 77, 7B, F2, 6B, 6F, C5, 30, 01, 67, 2B, FE, D7, AB, 76) \
    AES_ROW(f, arg, 0x10, CA, 82, C9, 7D, FA, 59, 47, F0, AD, D4, A2, AF, 9C, A4, 72, C0) \
    AES_ROW(f, arg, 0x20, B7, FD, 93, 26, 36, 3F, F7, CC, 34, A5, E5, F1, 71, D8, 31, 15) \
    AES_ROW(f, arg, 0x30, 04, C7, 23, C3, 18, 96, 05, 9A, 07, 12, 80, E2, EB, 27, B2, 75) \
    AES_ROW(f, arg, 0x40, 09, 83, 2C, 1A, 1B, 6E, 5A, A0, 52, 3B, D6, B3, 29, E3, 2F, 84) \
    AES_ROW(f, arg, 0x50, 53, D1, 00, ED, 20, FC, B1, 5B, 6A, CB, BE, 39, 4A, 4C, 58, CF) \
    AES_ROW(f, arg, 0x60, D0, EF, AA, FB, 43, 4D, 33, 85, 45, F9, 02, 7F, 50, 3C, 9F, A8) \
    AES_ROW(f, arg, 0x70, 51, A3, 40, 8F, 92, 9D, 38, F5, BC, B6, DA, 21, 10, FF, F3, D2) \
    AES_ROW(f, arg, 0x80, CD, 0C, 13, EC, 5F, 97, 44, 17, C4, A7, 7E, 3D, 64, 5D, 19, 73) \
    AES_ROW(f, arg, 0x90, 60, 81, 4F, DC, 22, 2A, 90, 88, 46, EE, B8, 14, DE, 5E, 0B, DB) \
    AES_ROW(f, arg, 0xA0, E0, 32, 3A, 0A, 49, 06, 24, 5C, C2, D3, AC, 62, 91, 95, E4, 79) \
    AES_ROW(f, arg, 0xB0, E7, C8, 37, 6D, 8D, D5, 4E, A9, 6C, 56, F4, EA, 65, 7A, AE, 08) \
    AES_ROW(f, arg, 0xC0, BA, 78, 25, 2E, 1C, A6, B4, C6, E8, DD, 74, 1F, 4B, BD, 8B, 8A) \
    AES_ROW(f, arg, 0xD0, 70, 3E, B5, 66, 48, 03, F6, 0E, 61, 35, 57, B9, 86, C1, 1D, 9E) \
    AES_ROW(f, arg, 0xE0, E1, F8, 98, 11, 69, D9, 8E, 94, 9B, 1E, 87, E9, CE, 55, 28, DF) \
    AES_ROW(f, arg, 0xF0, 8C, A1, 89, 0D, BF, E6, 42, 68, 41, 99, 2D, 0F, B0, 54, BB, 16)

#define AES_ROW(f, arg, x, a, b, c, d, e, g, h, i, j, k, l, m, n, o, p, q) \
    AES_FOUR(f, arg, x, 0x##a, 0x##b, 0x##c, 0x##d) AES_FOUR(f, arg, x + 4, 0x##e, 0x##g, 0x##h, 0x##i) \
    AES_FOUR(f, arg, x + 8, 0x##j, 0x##k, 0x##l, 0x##m) AES_FOUR(f, arg, x + 12, 0x##n, 0x##o, 0x##p, 0x##q)
#define AES_FOUR(f, arg, x, a, b, c, d) f((x), a, arg) f((x + 1), b, arg) f((x + 2), c, arg) f((x + 3), d, arg)

/* Products in GF(2^8). */
#define TIMES_2(b) ((b) << 1 ^ ((b) >> 7) * 0x11B)
#define TIMES_4(b) TIMES_2(TIMES_2(b))
#define TIMES_8(b) TIMES_2(TIMES_4(b))

#define BYTES_TO_WORD(a, b, c, d) ((uint32_t)(a) << 24 | (uint32_t)(b) << 16 | (uint32_t)(c) << 8 | (d))
#define ROTATED_DOWN(column, rows) ((column) >> 8 * (rows) | (column) << (32 - 8 * (rows)) % 32)

/* What a byte in `row` contributes to MixColumn of its column, and to the inverse. */
#define MIXED(b, row) ROTATED_DOWN(BYTES_TO_WORD(TIMES_2(b), b, b, TIMES_2(b) ^ (b)), row)
#define UNMIXED(b, row) \
    ROTATED_DOWN(BYTES_TO_WORD(TIMES_8(b) ^ TIMES_4(b) ^ TIMES_2(b), TIMES_8(b) ^ (b), \
                               TIMES_8(b) ^ TIMES_4(b) ^ (b), TIMES_8(b) ^ TIMES_2(b) ^ (b)), row)

/* Initialisers, to be given to AES_SBOX. */
#define SBOX_ENTRY(x, s, unused) [x] = s,
#define INVERSE_SBOX_ENTRY(x, s, unused) [s] = x,
#define ROUND_ENTRY(x, s, row) [x] = MIXED(s, row),
#define INVERSE_ROUND_ENTRY(x, s, row) [s] = UNMIXED(x, row),

#endif
