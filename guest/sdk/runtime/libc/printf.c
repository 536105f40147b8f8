#include <stdio.h>
#include <string.h>

#include "format.h"

void __format_put(Sink *sink, char character, int repeats)
{
    for (; repeats > 0; repeats--, sink->total++) {
        if (sink->used == sink->capacity && sink->is_stream) {
            __write_output(sink->buffer, sink->used);
            sink->used = 0;
        }
        if (sink->used < sink->capacity)
            sink->buffer[sink->used++] = character;
    }
}

void __format_text(Sink *sink, const char *text, int length)
{
    while (length-- > 0)
        __format_put(sink, *text++, 1);
}

int __format_open(Sink *sink, const Conversion *how, char sign, const char *prefix, int length)
{
    int prefix_length = strlen(prefix), spare = how->width - length - prefix_length - (sign != 0);

    __format_put(sink, ' ', how->left || how->zeros ? 0 : spare);
    __format_put(sink, sign, sign != 0);
    __format_text(sink, prefix, prefix_length);
    __format_put(sink, '0', !how->left && how->zeros ? spare : 0);
    return how->left ? spare : 0;
}

static void format_string(Sink *sink, Conversion *how, const char *text, int length)
{
    how->zeros = false;
    int after = __format_open(sink, how, 0, "", length);
    __format_text(sink, text, length);
    __format_put(sink, ' ', after);
}

static void format_integer(Sink *sink, Conversion *how, char sign, uint64_t value)
{
    char letter = how->letter, digits[22], *end = digits + sizeof digits, *first = end;
    unsigned base = letter == 'o' ? 8 : (letter | 0x20) == 'x' ? 16 : 10;
    const char *prefix = base != 16 || !how->alternate || value == 0 ? "" : letter == 'X' ? "0X" : "0x";

    for (; value > 0; value /= base) {
        unsigned digit = value % base;
        *--first = digit < 10 ? '0' + digit : letter - ('x' - 'a') + digit - 10;
    }
    int length = end - first, zeros = (how->precision < 0 ? 1 : how->precision) - length;
    if (zeros <= 0)
        zeros = base == 8 && how->alternate;
    how->zeros &= how->precision < 0;

    int after = __format_open(sink, how, sign, prefix, zeros + length);
    __format_put(sink, '0', zeros);
    __format_text(sink, first, length);
    __format_put(sink, ' ', after);
}

static int64_t next_signed(va_list *list, unsigned size)
{
    if (size == sizeof(long long))
        return va_arg(*list, long long);
    long value = size == sizeof(long) ? va_arg(*list, long) : va_arg(*list, int);
    return size == sizeof(char) ? (signed char)value : size == sizeof(short) ? (short)value : value;
}

/* Reads the flags, the width and the precision. */
static const char *read_conversion(Conversion *how, const char *at, va_list *list)
{
    how->left = how->zeros = how->alternate = false;
    for (how->sign = 0; *at && strchr("-0#+ ", *at); at++) {
        how->left |= *at == '-', how->zeros |= *at == '0', how->alternate |= *at == '#';
        if (*at == '+' || (*at == ' ' && !how->sign))
            how->sign = *at;
    }
    how->width = *at == '*' ? at++, va_arg(*list, int) : read_count(&at);
    if (how->width < 0)
        how->left = true, how->width = -how->width;
    how->precision = -1;
    if (*at == '.')
        how->precision = *++at == '*' ? at++, va_arg(*list, int) : read_count(&at);
    return at;
}

static void convert(Sink *sink, Conversion *how, unsigned size, va_list *list)
{
    char letter = how->letter;

    if (letter == 'd' || letter == 'i') {
        int64_t value = next_signed(list, size);
        format_integer(sink, how, value < 0 ? '-' : how->sign, value < 0 ? -(uint64_t)value : (uint64_t)value);
    } else if (strchr("ouxX", letter)) {
        format_integer(sink, how, 0, next_signed(list, size) & UINT64_MAX >> (64 - 8 * size));
    } else if (letter == 'p') {
        how->letter = 'x', how->alternate = true;
        format_integer(sink, how, 0, (uintptr_t)va_arg(*list, void *));
    } else if (strchr("aAeEfFgG", letter)) {
        __format_float(sink, how, size == sizeof(long long) ? (double)va_arg(*list, long double) : va_arg(*list, double));
    } else if (letter == 's') {
        const char *text = va_arg(*list, const char *);
        text = text ? text : "(null)";
        format_string(sink, how, text, strnlen(text, how->precision < 0 ? SIZE_MAX : (size_t)how->precision));
    } else if (letter == 'c') {
        char character = va_arg(*list, int);
        format_string(sink, how, &character, 1);
    } else if (letter == 'n') {
        store_integer(va_arg(*list, void *), size, sink->total);
    } else {
        __format_put(sink, '%', letter != '%');
        __format_put(sink, letter, 1);
    }
}

static int format(Sink *sink, const char *at, va_list list)
{
    while (*at) {
        if (*at != '%') {
            __format_put(sink, *at++, 1);
            continue;
        }
        Conversion how;
        at = read_conversion(&how, at + 1, &list);
        unsigned size = read_length(&at);
        if (!*at)
            break;
        how.letter = *at++;
        convert(sink, &how, size, &list);
    }
    return sink->total;
}

int vsnprintf(char *text, size_t size, const char *pattern, va_list list)
{
    Sink sink = {.buffer = text, .capacity = size > 0 ? size - 1 : 0};
    format(&sink, pattern, list);
    if (size > 0)
        text[sink.used] = 0;
    return sink.total;
}

int vfprintf(FILE *file, const char *pattern, va_list list)
{
    char buffer[32];
    Sink sink = {.buffer = buffer, .capacity = sizeof buffer, .is_stream = true};

    if (file != stdout && file != stderr)
        return EOF;
    format(&sink, pattern, list);
    __write_output(buffer, sink.used);
    return sink.total;
}

int vsprintf(char *text, const char *pattern, va_list list) { return vsnprintf(text, SIZE_MAX, pattern, list); }
int vprintf(const char *pattern, va_list list) { return vfprintf(stdout, pattern, list); }

#define WITH_LIST(call)      \
    va_list list;            \
    va_start(list, pattern); \
    int total = call;        \
    va_end(list);            \
    return total

int printf(const char *pattern, ...) { WITH_LIST(vfprintf(stdout, pattern, list)); }
int fprintf(FILE *file, const char *pattern, ...) { WITH_LIST(vfprintf(file, pattern, list)); }
int sprintf(char *text, const char *pattern, ...) { WITH_LIST(vsnprintf(text, SIZE_MAX, pattern, list)); }
int snprintf(char *text, size_t size, const char *pattern, ...) { WITH_LIST(vsnprintf(text, size, pattern, list)); }
