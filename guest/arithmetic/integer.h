/* A multiple-precision library after MPLib (Wong et al., section 7). Only the dynamic heap limits
 * precision, so every integer, temporary or not, is a chunk from the memory manager. */
#ifndef INTEGER_H
#define INTEGER_H

#include <guest.h>

#include "digits.h"

/* All zeros is an integer with no memory yet. */
typedef struct {
    Digit *digits;
    int length; /* leading zeros included */
} Integer;

Status integer_read(Integer *x, const uint8_t *bytes, int count);
void integer_free(Integer *x);

/* The operands and the result have the modulus's length. The result is none of the operands. */
Status integer_mod(Integer *result, const Integer *a, const Integer *modulus);
Status integer_mod_add(Integer *result, const Integer *a, const Integer *b, const Integer *modulus);
Status integer_mod_multiply(Integer *result, const Integer *a, const Integer *b, const Integer *modulus);
Status integer_mod_square(Integer *result, const Integer *a, const Integer *modulus);
Status integer_mod_invert(Integer *result, const Integer *a, const Integer *modulus);
/* The modulus must be odd. */
Status integer_mod_power(Integer *result, const Integer *base, const Integer *exponent, const Integer *modulus);

#endif
