/* SUPERCOP links an archive, so it never meets these second definitions. */
#include "toy.c"
