#pragma once
#include "alloca.h"
#include "stddef.h"
#include "sys/cdefs.h"

/* Code that was written on Linux counts on these types coming with this header. */
#if !defined __STRICT_ANSI__ || defined _DEFAULT_SOURCE || defined _GNU_SOURCE
#include "sys/types.h"
#endif

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX __INT_MAX__

typedef struct {
    int quot, rem;
} div_t;

typedef struct {
    long quot, rem;
} ldiv_t;

__extension__ typedef struct {
    long long quot, rem;
} lldiv_t;

__BEGIN_DECLS
/* These use Palm OS's dynamic heap, and take its time. */
void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void *aligned_alloc(size_t, size_t);
int posix_memalign(void **, size_t, size_t);
void free(void *);

/* abort is an illegal instruction, and so is exit in a library. In a program, exit sets D0. */
void abort(void) __attribute__((__noreturn__));
void exit(int) __attribute__((__noreturn__));
void _Exit(int) __attribute__((__noreturn__));
int atexit(void (*)(void));
char *getenv(const char *);

int abs(int);
long labs(long);
__extension__ long long llabs(long long);
div_t div(int, int);
ldiv_t ldiv(long, long);
__extension__ lldiv_t lldiv(long long, long long);

int atoi(const char *);
long atol(const char *);
__extension__ long long atoll(const char *);
long strtol(const char *__restrict, char **__restrict, int);
unsigned long strtoul(const char *__restrict, char **__restrict, int);
__extension__ long long strtoll(const char *__restrict, char **__restrict, int);
__extension__ unsigned long long strtoull(const char *__restrict, char **__restrict, int);

/* The same sequence in every run. It is no source of keys. */
int rand(void);
void srand(unsigned);
#if !defined __STRICT_ANSI__ || defined _DEFAULT_SOURCE || defined _GNU_SOURCE
long random(void);
void srandom(unsigned);
#endif

void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
__END_DECLS
