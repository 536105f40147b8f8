#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "format.h"

static const char *skip_spaces(const char *text)
{
    while (isspace(*text))
        text++;
    return text;
}

/* These two return how many characters they took, of `width` at most. `to` may be null. */
static size_t scan_integer(const char *text, size_t width, char letter, unsigned size, void *to)
{
    char field[40], *end;
    size_t length = strnlen(text, width < sizeof field ? width : sizeof field - 1);
    int base = letter == 'i' ? 0 : letter == 'o' ? 8 : letter == 'd' || letter == 'u' ? 10 : 16;

    memcpy(field, text, length);
    field[length] = 0;
    uint64_t value = strtoull(field, &end, base);
    if (to && end > field)
        store_integer(to, letter == 'p' ? sizeof(void *) : size, value);
    return end - field;
}

static size_t scan_text(const char *text, size_t width, bool is_word, char *to)
{
    size_t length = 0;
    while (length < width && text[length] && !(is_word && isspace(text[length])))
        length++;
    if (to)
        memcpy(to, text, length);
    if (to && is_word)
        to[length] = 0;
    return length;
}

int vsscanf(const char *start, const char *format, va_list list)
{
    const char *text = start;
    int stored = 0;

    while (*format) {
        if (isspace(*format)) {
            text = skip_spaces(text), format++;
            continue;
        }
        if (*format != '%' || *++format == '%') {
            text = *format == '%' ? skip_spaces(text) : text;
            if (*text != *format++)
                return *text || stored ? stored : EOF;
            text++;
            continue;
        }
        void *to = *format == '*' ? format++, NULL : va_arg(list, void *);
        size_t width = read_count(&format), taken = 0;
        unsigned size = read_length(&format);
        char letter = *format++;

        if (letter == 'n') {
            if (to)
                store_integer(to, size, text - start);
            continue;
        }
        text = letter == 'c' ? text : skip_spaces(text);
        if (!*text)
            return stored ? stored : EOF;
        width = width ? width : letter == 'c' ? 1 : SIZE_MAX;
        if (letter == 'c' || letter == 's')
            taken = scan_text(text, width, letter == 's', to);
        else if (letter && strchr("diouxXp", letter))
            taken = scan_integer(text, width, letter, size, to);
        if (taken == 0)
            break;
        text += taken, stored += to != NULL;
    }
    return stored;
}

int sscanf(const char *text, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    int stored = vsscanf(text, format, list);
    va_end(list);
    return stored;
}
