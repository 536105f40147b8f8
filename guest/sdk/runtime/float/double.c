#define TYPE double
#define PRECISION DBL_MANT_DIG
#define MODE(before, after) before##df##after
#define COMPLEX(before, after) before##dc##after
#define SQUARE_ROOT sqrt

#include "helpers.h"
