/* What the library's own files share. */
#pragma once
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define UNUSED __attribute__((unused))

/* A code resource has no globals, and a function that can do without them must link there. */
#ifdef WITHOUT_GLOBALS
#define SET_ERRNO(code) ((void)(code))
#else
#define SET_ERRNO(code) (errno = (code))
#endif

/* Adds to the run's output. */
void __write_output(const void *bytes, size_t count);

/* The value of a digit or a letter, or else 36. */
static inline unsigned digit_value(char c)
{
    unsigned digit = c - '0', letter = (c | 0x20) - 'a';
    return digit < 10 ? digit : letter < 26 ? letter + 10 : 36;
}
