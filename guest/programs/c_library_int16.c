/* The same checks, with Palm's 16-bit int. */
#include "c_library.c"
