#ifndef STDLIB_H
#define STDLIB_H

#include <stddef.h>

/* These use Palm OS's dynamic heap, and take its time. */
void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void free(void *chunk);

/* Both end the run with an illegal instruction. */
_Noreturn void abort(void);
_Noreturn void exit(int status);

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

int abs(int x);

#endif
