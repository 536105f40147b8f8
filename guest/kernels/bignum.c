/* The bignum kernel: a short loop around a multiply, whose time depends on its data. */
#define LIMB_STEP inline __attribute__((always_inline))
#include "kernels/montgomery.h"
