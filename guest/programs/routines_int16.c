/* The same routines, with Palm's 16-bit int. */
#include "routines.c"
