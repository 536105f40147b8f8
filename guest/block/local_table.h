/* A system library of the period had no static data, so its tables were initialised local arrays.
 * CodeWarrior fills those on every call with this very loop, at 30 clocks a long. */
#ifndef LOCAL_TABLE_H
#define LOCAL_TABLE_H

#include <bits.h>
#include <stddef.h>

/* Both addresses are even, and `bytes` is a multiple of 4. */
INLINE void initialise_local(void *local, const void *initialiser, size_t bytes)
{
    uint16_t count = bytes / 4 - 1;
    __asm__ volatile("1: move.l (%1)+,(%0)+\n\tdbf %2,1b" : "+a"(local), "+a"(initialiser), "+d"(count) : : "memory");
}

#endif
