/* The form in which field elements pass between X25519's parts. */
#ifndef NUMBER_H
#define NUMBER_H

#include <stdint.h>

enum { NUMBER_LONGS = 8 };

/* Any number below 2^256, least significant long first. */
typedef struct {
    uint32_t longs[NUMBER_LONGS];
} Number;

/* Modulo 2^255 - 19, and fully reduced. Dividing by zero gives zero. */
void divide_numbers(Number *quotient, const Number *dividend, const Number *divisor);

#endif
