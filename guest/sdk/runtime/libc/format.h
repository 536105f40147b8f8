/* What the parts of printf and sscanf share. */
#pragma once
#include "private.h"

/* Where formatted text goes: into a string, or through a buffer to the run's output. */
typedef struct {
    char *buffer;
    size_t capacity, used;
    bool is_stream;
    int total;
} Sink;

/* One conversion. */
typedef struct {
    bool left, zeros, alternate;
    /* What precedes a number that is not negative: '+', ' ' or 0. */
    char sign;
    char letter;
    /* A precision that is not given is -1. */
    int width, precision;
} Conversion;

void __format_put(Sink *sink, char character, int repeats);
void __format_text(Sink *sink, const char *text, int length);
/* Writes what precedes `length` characters: padding, a sign unless it is 0, and a prefix. Returns how
 * many spaces must follow them. */
int __format_open(Sink *sink, const Conversion *how, char sign, const char *prefix, int length);
void __format_float(Sink *sink, const Conversion *how, double value);

/* Reads a length modifier, and returns the size of the integer that it means. */
static inline unsigned read_length(const char **format)
{
    char first = *(*format)++;
    bool is_doubled = (first == 'h' || first == 'l') && **format == first;

    *format += is_doubled;
    switch (first) {
    case 'h':
        return is_doubled ? sizeof(char) : sizeof(short);
    case 'l':
        return is_doubled ? sizeof(long long) : sizeof(long);
    case 'j':
    case 'L':
        return sizeof(long long);
    case 'z':
    case 't':
        return sizeof(size_t);
    default:
        --*format;
        return sizeof(int);
    }
}

static inline int read_count(const char **format)
{
    int count = 0;
    for (; digit_value(**format) < 10; ++*format)
        count = count * 10 + (**format - '0');
    return count;
}

static inline void store_integer(void *to, unsigned size, uint64_t value)
{
    if (size == 1)
        *(uint8_t *)to = value;
    else if (size == 2)
        *(uint16_t *)to = value;
    else if (size == 4)
        *(uint32_t *)to = value;
    else
        *(uint64_t *)to = value;
}
