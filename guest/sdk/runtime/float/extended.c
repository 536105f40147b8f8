#define TYPE long double
#define PRECISION LDBL_MANT_DIG
#define MODE(before, after) before##xf##after
#define COMPLEX(before, after) before##xc##after
#define SQUARE_ROOT sqrtl

#include "helpers.h"
