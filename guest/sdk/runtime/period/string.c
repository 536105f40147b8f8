/* The part of the C library that ciphers, and the compiler itself, call. */
#include <bits.h>
#include <string.h>

typedef uint32_t __attribute__((may_alias)) Long;

void *memcpy(void *restrict to, const void *restrict from, size_t count)
{
    uint8_t *out = to;
    const uint8_t *in = from;

    if (is_even(out) && is_even(in)) {
        for (size_t longs = count / 4; longs > 0; longs--, out += 4, in += 4)
            *(Long *)out = *(const Long *)in;
        count %= 4;
    }
    while (count-- > 0)
        *out++ = *in++;
    return to;
}

void *memmove(void *to, const void *from, size_t count)
{
    uint8_t *out = to;
    const uint8_t *in = from;

    if (out <= in) {
        while (count-- > 0)
            *out++ = *in++;
    } else {
        for (out += count, in += count; count > 0; count--)
            *--out = *--in;
    }
    return to;
}

void *memset(void *to, int value, size_t count)
{
    uint8_t *out = to;

    if (is_even(out)) {
        uint16_t pair = (uint16_t)value << 8 | (uint8_t)value;
        uint32_t pattern = (uint32_t)pair << 16 | pair;
        for (size_t longs = count / 4; longs > 0; longs--, out += 4)
            *(Long *)out = pattern;
        count %= 4;
    }
    while (count-- > 0)
        *out++ = value;
    return to;
}

int memcmp(const void *left, const void *right, size_t count)
{
    for (const uint8_t *a = left, *b = right; count > 0; count--, a++, b++) {
        if (*a != *b)
            return *a - *b;
    }
    return 0;
}

size_t strlen(const char *text)
{
    size_t length = 0;
    while (text[length] != 0)
        length++;
    return length;
}
