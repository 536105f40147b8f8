/* The rest of string.h and strings.h. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "private.h"

size_t strlen(const char *text)
{
    const char *end = text;
    while (*end)
        end++;
    return end - text;
}

size_t strnlen(const char *text, size_t limit)
{
    const char *end = memchr(text, 0, limit);
    return end ? (size_t)(end - text) : limit;
}

char *strcat(char *restrict to, const char *restrict from)
{
    strcpy(to + strlen(to), from);
    return to;
}

char *strncat(char *restrict to, const char *restrict from, size_t limit)
{
    size_t length = strnlen(from, limit);
    char *end = memcpy(to + strlen(to), from, length);
    end[length] = 0;
    return to;
}

char *strchr(const char *text, int wanted)
{
    for (; *text != (char)wanted; text++) {
        if (*text == 0)
            return NULL;
    }
    return (char *)text;
}

char *strrchr(const char *text, int wanted)
{
    const char *last = NULL;
    do {
        if (*text == (char)wanted)
            last = text;
    } while (*text++);
    return (char *)last;
}

char *strstr(const char *text, const char *wanted)
{
    for (size_t length = strlen(wanted); strncmp(text, wanted, length) != 0; text++) {
        if (*text == 0)
            return NULL;
    }
    return (char *)text;
}

size_t strspn(const char *text, const char *set)
{
    size_t length = 0;
    while (text[length] && strchr(set, text[length]))
        length++;
    return length;
}

size_t strcspn(const char *text, const char *set)
{
    size_t length = 0;
    while (!strchr(set, text[length]))
        length++;
    return length;
}

char *strpbrk(const char *text, const char *set)
{
    text += strcspn(text, set);
    return *text ? (char *)text : NULL;
}

char *strtok_r(char *restrict text, const char *restrict separators, char **restrict rest)
{
    text = text ? text : *rest;
    text += strspn(text, separators);
    char *end = *rest = text + strcspn(text, separators);
    if (*end) {
        *end = 0;
        ++*rest;
    }
    return end > text ? text : NULL;
}

char *strtok(char *restrict text, const char *restrict separators)
{
    static char *rest;
    return strtok_r(text, separators, &rest);
}

char *strdup(const char *text)
{
    char *copy = malloc(strlen(text) + 1);
    return copy ? strcpy(copy, text) : NULL;
}

/* It knows the codes that this library sets. */
char *strerror(int code)
{
    return code == 0        ? "Success"
           : code == ENOENT ? "No such file or directory"
           : code == EBADF  ? "Bad file descriptor"
           : code == ENOMEM ? "Cannot allocate memory"
           : code == EINVAL ? "Invalid argument"
           : code == ERANGE ? "Numerical result out of range"
                            : "Unknown error";
}

int strncasecmp(const char *left, const char *right, size_t count)
{
    for (; count > 0; count--, left++, right++) {
        int difference = tolower((uint8_t)*left) - tolower((uint8_t)*right);
        if (difference != 0 || *left == 0)
            return difference;
    }
    return 0;
}

int strcasecmp(const char *left, const char *right) { return strncasecmp(left, right, SIZE_MAX); }
int bcmp(const void *left, const void *right, size_t count) { return memcmp(left, right, count); }
void bcopy(const void *from, void *to, size_t count) { memmove(to, from, count); }
void bzero(void *bytes, size_t count) { memset(bytes, 0, count); }
void explicit_bzero(void *bytes, size_t count) { memset(bytes, 0, count); }

/* The built-ins would call these very functions. */
int __ffssi2(uint32_t x);
int __ffsdi2(uint64_t x);
int ffs(int x) { return __ffssi2(x); }
int ffsl(long x) { return __ffssi2(x); }
int ffsll(long long x) { return __ffsdi2(x); }
