/* Natural numbers as arrays of 16-bit digits, least significant first.
 *
 * The 68000 multiplies 16 bits by 16, and CryptoPalm's library used that size too (section 3.1).
 * Callers own all memory. Nothing here takes constant time. */
#ifndef DIGITS_H
#define DIGITS_H

#include <bits.h>
#include <stdbool.h>

typedef uint16_t Digit;
typedef uint32_t DoubleDigit;

enum { DIGIT_BITS = 16, DIGIT_MAX = 0xFFFFU };

#define DIGITS_FOR_BITS(bits) (((bits) + DIGIT_BITS - 1) / DIGIT_BITS)
#define UNUSED __attribute__((unused))

/* CodeWarrior multiplies digits in line, where GCC would call its routine for 32-bit factors. */
#ifdef VARIANT_PAPER
#define DIGIT_PRODUCT(a, b) multiply16(a, b)
#else
#define DIGIT_PRODUCT(a, b) ((DoubleDigit)(a) * (b))
#endif

/* The inner loops: loops.c in C, or loops_68000.S. Each returns its carry or borrow, and may
 * write over an operand. */
Digit digits_add(Digit *sum, const Digit *a, const Digit *b, int n);
Digit digits_subtract(Digit *difference, const Digit *a, const Digit *b, int n);
Digit digits_add_product(Digit *sum, const Digit *a, int n, Digit factor);
Digit digits_subtract_product(Digit *difference, const Digit *a, int n, Digit factor);

/* digits.c */
void digits_clear(Digit *a, int n);
void digits_set(Digit *a, int n, Digit value);
/* Copies upwards, so `to` may overlap `from` from below. */
void digits_copy(Digit *to, const Digit *from, int n);
/* The number of digits, or of bits, without leading zeros. */
int digits_length(const Digit *a, int n);
int digits_bits(const Digit *a, int n);
/* Negative, zero or positive, as a - b is. */
int digits_compare(const Digit *a, const Digit *b, int n);
/* Adds one digit, and returns what is carried out of the top. */
Digit digits_carry(Digit *a, int n, Digit carry);
/* Shifts by 1 to 15 bits. */
void digits_shift_right(Digit *a, int n, int bits);
/* For residues below the modulus. */
void digits_add_mod(Digit *sum, const Digit *a, const Digit *b, const Digit *modulus, int n);
void digits_subtract_mod(Digit *difference, const Digit *a, const Digit *b, const Digit *modulus, int n);
/* Big-endian bytes. Reading fills all `n` digits; both return the address after the bytes. */
const uint8_t *digits_read(Digit *a, int n, const uint8_t *bytes, int count);
uint8_t *digits_write(uint8_t *bytes, int count, const Digit *a);

INLINE bool digits_bit(const Digit *a, unsigned index)
{
    return a[index / DIGIT_BITS] >> index % DIGIT_BITS & 1;
}

/* multiply.c. A product must not overlap its operands. */
void digits_multiply(Digit *product, const Digit *a, int a_length, const Digit *b, int b_length);
void digits_square(Digit *product, const Digit *a, int n);
/* Squares, which is quicker, when `a` and `b` are one array. */
void digits_karatsuba(Digit *product, const Digit *a, const Digit *b, int n, Digit *scratch);

#define KARATSUBA_SCRATCH(n) (4 * (n) + 32)

/* divide.c. Leaves the remainder in `u`, which needs room for one digit more than `u_length`.
 * The quotient gets `u_length` digits, or may be null. `v` must not be zero. */
void digits_divide(Digit *quotient, Digit *u, int u_length, const Digit *v, int v_length);
/* False if `a` has no inverse. */
bool digits_invert(Digit *inverse, const Digit *a, const Digit *modulus, int n, Digit *scratch);

#define INVERT_SCRATCH(n) (5 * ((n) + 1))

#endif
