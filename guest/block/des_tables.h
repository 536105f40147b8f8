/* The tables of FIPS 46-3 that every form of DES shares, as macros, so that the compiler can derive
 * others from them. Bits are numbered from 1, the most significant first. */
#ifndef DES_TABLES_H
#define DES_TABLES_H

#include <bits.h>

enum { DES_ROUNDS = 16 };

/* Each expands to f(box, row, column, value) for its 64 entries. A box is numbered from 0. */
#define DES_S1(f) \
    DES_ROW(f, 0, 0, 14,  4, 13,  1,  2, 15, 11,  8,  3, 10,  6, 12,  5,  9,  0,  7) \
    DES_ROW(f, 0, 1,  0, 15,  7,  4, 14,  2, 13,  1, 10,  6, 12, 11,  9,  5,  3,  8) \
    DES_ROW(f, 0, 2,  4,  1, 14,  8, 13,  6,  2, 11, 15, 12,  9,  7,  3, 10,  5,  0) \
    DES_ROW(f, 0, 3, 15, 12,  8,  2,  4,  9,  1,  7,  5, 11,  3, 14, 10,  0,  6, 13)
#define DES_S2(f) \
    DES_ROW(f, 1, 0, 15,  1,  8, 14,  6, 11,  3,  4,  9,  7,  2, 13, 12,  0,  5, 10) \
    DES_ROW(f, 1, 1,  3, 13,  4,  7, 15,  2,  8, 14, 12,  0,  1, 10,  6,  9, 11,  5) \
    DES_ROW(f, 1, 2,  0, 14,  7, 11, 10,  4, 13,  1,  5,  8, 12,  6,  9,  3,  2, 15) \
    DES_ROW(f, 1, 3, 13,  8, 10,  1,  3, 15,  4,  2, 11,  6,  7, 12,  0,  5, 14,  9)
#define DES_S3(f) \
    DES_ROW(f, 2, 0, 10,  0,  9, 14,  6,  3, 15,  5,  1, 13, 12,  7, 11,  4,  2,  8) \
    DES_ROW(f, 2, 1, 13,  7,  0,  9,  3,  4,  6, 10,  2,  8,  5, 14, 12, 11, 15,  1) \
    DES_ROW(f, 2, 2, 13,  6,  4,  9,  8, 15,  3,  0, 11,  1,  2, 12,  5, 10, 14,  7) \
    DES_ROW(f, 2, 3,  1, 10, 13,  0,  6,  9,  8,  7,  4, 15, 14,  3, 11,  5,  2, 12)
#define DES_S4(f) \
    DES_ROW(f, 3, 0,  7, 13, 14,  3,  0,  6,  9, 10,  1,  2,  8,  5, 11, 12,  4, 15) \
    DES_ROW(f, 3, 1, 13,  8, 11,  5,  6, 15,  0,  3,  4,  7,  2, 12,  1, 10, 14,  9) \
    DES_ROW(f, 3, 2, 10,  6,  9,  0, 12, 11,  7, 13, 15,  1,  3, 14,  5,  2,  8,  4) \
    DES_ROW(f, 3, 3,  3, 15,  0,  6, 10,  1, 13,  8,  9,  4,  5, 11, 12,  7,  2, 14)
#define DES_S5(f) \
    DES_ROW(f, 4, 0,  2, 12,  4,  1,  7, 10, 11,  6,  8,  5,  3, 15, 13,  0, 14,  9) \
    DES_ROW(f, 4, 1, 14, 11,  2, 12,  4,  7, 13,  1,  5,  0, 15, 10,  3,  9,  8,  6) \
    DES_ROW(f, 4, 2,  4,  2,  1, 11, 10, 13,  7,  8, 15,  9, 12,  5,  6,  3,  0, 14) \
    DES_ROW(f, 4, 3, 11,  8, 12,  7,  1, 14,  2, 13,  6, 15,  0,  9, 10,  4,  5,  3)
#define DES_S6(f) \
    DES_ROW(f, 5, 0, 12,  1, 10, 15,  9,  2,  6,  8,  0, 13,  3,  4, 14,  7,  5, 11) \
    DES_ROW(f, 5, 1, 10, 15,  4,  2,  7, 12,  9,  5,  6,  1, 13, 14,  0, 11,  3,  8) \
    DES_ROW(f, 5, 2,  9, 14, 15,  5,  2,  8, 12,  3,  7,  0,  4, 10,  1, 13, 11,  6) \
    DES_ROW(f, 5, 3,  4,  3,  2, 12,  9,  5, 15, 10, 11, 14,  1,  7,  6,  0,  8, 13)
#define DES_S7(f) \
    DES_ROW(f, 6, 0,  4, 11,  2, 14, 15,  0,  8, 13,  3, 12,  9,  7,  5, 10,  6,  1) \
    DES_ROW(f, 6, 1, 13,  0, 11,  7,  4,  9,  1, 10, 14,  3,  5, 12,  2, 15,  8,  6) \
    DES_ROW(f, 6, 2,  1,  4, 11, 13, 12,  3,  7, 14, 10, 15,  6,  8,  0,  5,  9,  2) \
    DES_ROW(f, 6, 3,  6, 11, 13,  8,  1,  4, 10,  7,  9,  5,  0, 15, 14,  2,  3, 12)
#define DES_S8(f) \
    DES_ROW(f, 7, 0, 13,  2,  8,  4,  6, 15, 11,  1, 10,  9,  3, 14,  5,  0, 12,  7) \
    DES_ROW(f, 7, 1,  1, 15, 13,  8, 10,  3,  7,  4, 12,  5,  6, 11,  0, 14,  9,  2) \
    DES_ROW(f, 7, 2,  7, 11,  4,  1,  9, 12, 14,  2,  0,  6, 10, 13, 15,  3,  5,  8) \
    DES_ROW(f, 7, 3,  2,  1, 14,  7,  4, 10,  8, 13, 15, 12,  9,  0,  3,  5,  6, 11)
#define DES_SBOXES(f) DES_S1(f) DES_S2(f) DES_S3(f) DES_S4(f) DES_S5(f) DES_S6(f) DES_S7(f) DES_S8(f)

#define DES_ROW(f, box, row, a, b, c, d, e, g, h, i, j, k, l, m, n, o, p, q)   \
    f(box, row, 0, a) f(box, row, 1, b) f(box, row, 2, c) f(box, row, 3, d)    \
    f(box, row, 4, e) f(box, row, 5, g) f(box, row, 6, h) f(box, row, 7, i)    \
    f(box, row, 8, j) f(box, row, 9, k) f(box, row, 10, l) f(box, row, 11, m) \
    f(box, row, 12, n) f(box, row, 13, o) f(box, row, 14, p) f(box, row, 15, q)

/* The six bits that select an S-box's entry. */
#define DES_INPUT(row, column) ((row) / 2 * 32 + (column) * 2 + (row) % 2)

/* Each expands to f(x, group, its source bits...) for the groups of its output. */
#define DES_P(f, x)                                                              \
    f(x, 0, 16,  7, 20, 21, 29, 12, 28, 17) f(x, 1,  1, 15, 23, 26,  5, 18, 31, 10) \
    f(x, 2,  2,  8, 24, 14, 32, 27,  3,  9) f(x, 3, 19, 13, 30,  6, 22, 11,  4, 25)
#define DES_PC2_FROM_C(f, x)                                      \
    f(x, 0, 14, 17, 11, 24,  1,  5) f(x, 1,  3, 28, 15,  6, 21, 10) \
    f(x, 2, 23, 19, 12,  4, 26,  8) f(x, 3, 16,  7, 27, 20, 13,  2)
#define DES_PC2_FROM_D(f, x)                                      \
    f(x, 0, 41, 52, 31, 37, 47, 55) f(x, 1, 30, 40, 51, 45, 33, 48) \
    f(x, 2, 44, 49, 39, 56, 34, 53) f(x, 3, 46, 42, 50, 36, 29, 32)

/* An S-box's output after P, rotated left by 1 to 31 bits. */
#define DES_SP(box, value, rotation) \
    DES_ROTATED((0 DES_P(DES_P_BYTE, (uint32_t)(value) << (28 - 4 * (box)))), rotation)
#define DES_ROTATED(x, count) (x << (count) | x >> (32 - (count)))
#define DES_P_BYTE(x, group, a, b, c, d, e, f, g, h)                                   \
    | (DES_BIT(x, a) << 7 | DES_BIT(x, b) << 6 | DES_BIT(x, c) << 5 | DES_BIT(x, d) << 4 | \
       DES_BIT(x, e) << 3 | DES_BIT(x, f) << 2 | DES_BIT(x, g) << 1 | DES_BIT(x, h)) << (24 - 8 * group)
#define DES_BIT(x, n) ((x) >> (32 - (n)) & 1)

/* Turns a 28-bit half of the key before `round`, which counts from 0. */
INLINE uint32_t des_turn_half(uint32_t half, unsigned round)
{
    if (round < 2 || round == 8 || round == 15)
        return (half << 1 | half >> 27) & 0xFFFFFFF;
    return (half << 2 | half >> 26) & 0xFFFFFFF;
}

/* The permuted choices, as lists of source bits. */
#define DES_PC1 \
    57, 49, 41, 33, 25, 17,  9,  1, 58, 50, 42, 34, 26, 18, 10,  2, 59, 51, 43, 35, 27, 19, 11,  3, 60, 52, 44, 36, \
    63, 55, 47, 39, 31, 23, 15,  7, 62, 54, 46, 38, 30, 22, 14,  6, 61, 53, 45, 37, 29, 21, 13,  5, 28, 20, 12,  4,
#define DES_PC2 DES_PC2_FROM_C(DES_LIST, 0) DES_PC2_FROM_D(DES_LIST, 0)
#define DES_LIST(x, group, ...) __VA_ARGS__,

#endif
