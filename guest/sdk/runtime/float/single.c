#define TYPE float
#define PRECISION FLT_MANT_DIG
#define MODE(before, after) before##sf##after
#define COMPLEX(before, after) before##sc##after
#define SQUARE_ROOT sqrtf

#include "helpers.h"
