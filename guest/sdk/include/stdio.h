/* Declarations only, so that reference code compiles with its debugging aids still in it.
 * A call that is left in the guest does not link. */
#ifndef STDIO_H
#define STDIO_H

#include <stddef.h>

typedef struct File FILE;
extern FILE *stdout, *stderr;

int printf(const char *format, ...);
int fprintf(FILE *file, const char *format, ...);
int puts(const char *text);
int putchar(int character);
int fflush(FILE *file);

#endif
