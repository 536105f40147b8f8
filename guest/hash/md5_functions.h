/* MD5's four functions and its step, in C, for md5_steps.h. The block's words are `x`. */
#include "hash/round_functions.h"

#define F(x, y, z) CHOOSE(x, y, z)
#define G(x, y, z) CHOOSE(z, x, y)
#define H(x, y, z) PARITY(x, y, z)
#define I(x, y, z) ((y) ^ ((x) | ~(z)))

#define STEP(f, a, b, c, d, word, shift, sine) a = b + rotl32(a + f(b, c, d) + x[word] + sine, shift);
