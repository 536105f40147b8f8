#include <palmos.h>
#include <stdlib.h>
#include <string.h>

void *malloc(size_t size)
{
    /* Palm OS has no chunks of size 0. */
    return MemPtrNew((uint32_t)(size ? size : 1));
}

void *calloc(size_t count, size_t size)
{
    if (size > 0 && count > SIZE_MAX / size)
        return NULL;
    void *chunk = malloc(count * size);
    return chunk ? memset(chunk, 0, count * size) : NULL;
}

void free(void *chunk)
{
    if (chunk)
        MemPtrFree(chunk);
}

void abort(void)
{
    __asm__ volatile("illegal");
    __builtin_unreachable();
}

void exit(__attribute__((unused)) int status)
{
    abort();
}

int abs(int x)
{
    return x < 0 ? -x : x;
}
