/* The programs of RFCs 1319 to 1321 use no C library. They copy and fill by calling indexed loops. */
#ifndef BYTE_LOOPS_H
#define BYTE_LOOPS_H

#include <stdint.h>

static void copy_bytes(uint8_t *to, const uint8_t *from, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        to[i] = from[i];
}

static void fill_bytes(void *to, uint8_t value, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        ((uint8_t *)to)[i] = value;
}

#endif
