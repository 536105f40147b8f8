/* The rest of string.h, apart from the routines that every guest links. */
#include <stdint.h>
#include <string.h>

void *memchr(const void *bytes, int value, size_t count)
{
    for (const uint8_t *at = bytes; count > 0; count--, at++) {
        if (*at == (uint8_t)value)
            return (void *)at;
    }
    return NULL;
}

int strncmp(const char *left, const char *right, size_t count)
{
    for (; count > 0; count--, left++, right++) {
        if (*left != *right || *left == 0)
            return (uint8_t)*left - (uint8_t)*right;
    }
    return 0;
}

int strcmp(const char *left, const char *right)
{
    return strncmp(left, right, SIZE_MAX);
}

char *strcpy(char *restrict to, const char *restrict from)
{
    return memcpy(to, from, strlen(from) + 1);
}

char *strncpy(char *restrict to, const char *restrict from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = *from ? *from++ : 0;
    return to;
}
