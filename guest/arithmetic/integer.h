/* A multiple-precision library for MPLib (Wong et al., section 7), which is lost. Where the paper is
 * silent, the structure is that of Wong's earlier BNLib. Unlike BNLib's, no call takes a context,
 * so each allocates its own temporaries. */
#ifndef INTEGER_H
#define INTEGER_H

#include <guest.h>

#include "digits.h"

/* A natural number is two chunks of the heap: this header, and its digits. */
typedef struct {
    Digit *digits;
    int length; /* without leading zeros */
    int capacity;
} Integer;

/* A call that returns bool gives false when the heap is full. A result is none of the operands,
 * unless a comment allows it. */

/* integer.c. A new number is zero; null means that the heap is full, and may be freed. */
Integer *integer_new(void);
void integer_free(Integer *x);
/* Makes room for this many digits, and keeps the value. */
bool integer_reserve(Integer *x, int capacity);
/* Takes the first `length` digits as the value. */
void integer_trim(Integer *x, int length);
void integer_set(Integer *x, Digit value);
bool integer_copy(Integer *to, const Integer *from);
bool integer_read(Integer *x, const uint8_t *bytes, int count);
void integer_write(uint8_t *bytes, int count, const Integer *x);

/* integer_add.c. The sum or difference may be an operand; `a` must be at least `b` to subtract. */
int integer_compare(const Integer *a, const Integer *b);
bool integer_add(Integer *sum, const Integer *a, const Integer *b);
bool integer_subtract(Integer *difference, const Integer *a, const Integer *b);

/* integer_multiply.c. The rows return their carry. */
Digit row_product(Digit *product, const Digit *a, int n, Digit factor);
Digit row_add_product(Digit *sum, const Digit *a, int n, Digit factor);
bool integer_multiply(Integer *product, const Integer *a, const Integer *b);
bool integer_square(Integer *square, const Integer *a);

/* integer_divide.c. The quotient may be null. The divisor must not be zero. */
bool integer_divide(Integer *quotient, Integer *remainder, const Integer *a, const Integer *divisor);

/* integer_modular.c */
Status integer_mod(Integer *result, const Integer *a, const Integer *modulus);
Status integer_mod_add(Integer *result, const Integer *a, const Integer *b, const Integer *modulus);
Status integer_mod_multiply(Integer *result, const Integer *a, const Integer *b, const Integer *modulus);
Status integer_mod_square(Integer *result, const Integer *a, const Integer *modulus);
Status integer_mod_invert(Integer *result, const Integer *a, const Integer *modulus);

/* integer_power.c. The modulus must be odd, and above 1. */
Status integer_mod_power(Integer *result, const Integer *base, const Integer *exponent, const Integer *modulus);

INLINE Status heap_status(bool enough)
{
    return enough ? STATUS_OK : STATUS_OUT_OF_MEMORY;
}

#endif
