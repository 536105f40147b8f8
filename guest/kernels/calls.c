/* The call-heavy kernel: the bignum kernel with a call for each limb. */
#define LIMB_STEP __attribute__((noipa))
#include "kernels/montgomery.h"
