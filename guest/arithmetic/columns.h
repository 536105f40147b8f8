/* Products a column at a time (Comba's method), in columns_68000.S, for 2 to 128 digits. */
#ifndef COLUMNS_H
#define COLUMNS_H

#include "digits.h"

void columns_multiply(Digit *product, const Digit *a, const Digit *b, int n);
void columns_square(Digit *product, const Digit *a, int n);

/* Montgomery's reduction but for its last subtraction. Uses up `product`; returns the carry. */
Digit columns_reduce(Digit *result, Digit *product, const Digit *modulus, int n, Digit factor);

#endif
