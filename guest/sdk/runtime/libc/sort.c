#include <stdlib.h>

typedef int Comparison(const void *, const void *);

static void exchange(char *a, char *b, size_t size)
{
    for (; size > 0; size--) {
        char kept = *a;
        *a++ = *b;
        *b++ = kept;
    }
}

/* Sinks an item into its place in a heap. Positions are offsets in bytes. */
static void sink(char *items, size_t at, size_t end, size_t size, Comparison *compare)
{
    while (at + size < end - at) {
        size_t child = 2 * at + size;
        if (child + size < end && compare(items + child, items + child + size) < 0)
            child += size;
        if (compare(items + at, items + child) >= 0)
            return;
        exchange(items + at, items + child, size);
        at = child;
    }
}

/* Heapsort, which needs neither recursion nor memory. */
void qsort(void *items, size_t count, size_t size, Comparison *compare)
{
    size_t end = count * size;
    for (size_t at = count / 2 * size; at > 0;)
        sink(items, at -= size, end, size, compare);
    while (end > size) {
        end -= size;
        exchange(items, (char *)items + end, size);
        sink(items, 0, end, size, compare);
    }
}

void *bsearch(const void *key, const void *items, size_t count, size_t size, Comparison *compare)
{
    while (count > 0) {
        const char *middle = (const char *)items + count / 2 * size;
        int order = compare(key, middle);
        if (order == 0)
            return (void *)middle;
        if (order > 0)
            items = middle + size, count--;
        count /= 2;
    }
    return NULL;
}
