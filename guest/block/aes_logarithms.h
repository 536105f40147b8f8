/* Logarithms in AES's field, computed by the compiler. */
#ifndef AES_LOGARITHMS_H
#define AES_LOGARITHMS_H

#include "block/aes_tables.h"
#include <bits.h>

typedef struct EVEN {
    uint8_t log[256], antilog[256];
} Logarithms;

/* Names the powers of 3, the field's generator: POWER_a_b is 3^(15a + b), and POWER_a_15 leads on
 * to the next row. */
#define EACH_POWER(row)                                                                                \
    row(0, 1) row(1, POWER_0_15) row(2, POWER_1_15) row(3, POWER_2_15) row(4, POWER_3_15)              \
    row(5, POWER_4_15) row(6, POWER_5_15) row(7, POWER_6_15) row(8, POWER_7_15) row(9, POWER_8_15)     \
    row(10, POWER_9_15) row(11, POWER_10_15) row(12, POWER_11_15) row(13, POWER_12_15)                 \
    row(14, POWER_13_15) row(15, POWER_14_15) row(16, POWER_15_15)
#define EACH_STEP(f, a)                                                                                \
    f(a, 0, 1) f(a, 1, 2) f(a, 2, 3) f(a, 3, 4) f(a, 4, 5) f(a, 5, 6) f(a, 6, 7) f(a, 7, 8) f(a, 8, 9) \
    f(a, 9, 10) f(a, 10, 11) f(a, 11, 12) f(a, 12, 13) f(a, 13, 14) f(a, 14, 15)

#define NEXT_POWER(a, b, next) POWER_##a##_##next = TIMES_2(POWER_##a##_##b) ^ POWER_##a##_##b,
#define POWER_ROW(a, first) POWER_##a##_0 = first, EACH_STEP(NEXT_POWER, a)
enum { EACH_POWER(POWER_ROW) };

#define LOG_ENTRIES(a, b, next) .log[POWER_##a##_##b] = 15 * a + b, .antilog[15 * a + b] = POWER_##a##_##b,
#define LOG_ROW(a, first) EACH_STEP(LOG_ENTRIES, a)

/* The initialiser of a Logarithms. */
#define LOGARITHMS {EACH_POWER(LOG_ROW)}

#endif
