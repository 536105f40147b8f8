#include <palmos.h>
#include <stdlib.h>
#include <unistd.h>

#include "private.h"

void abort(void)
{
    __asm__ volatile("illegal");
    __builtin_unreachable();
}

#ifdef WITHOUT_GLOBALS
/* A code resource has no program to end. */
void _Exit(UNUSED int status)
{
    abort();
}

void exit(UNUSED int status)
{
    abort();
}
#else
/* Only a library has this. */
extern const char library_no_action[] __attribute__((weak));
/* From the linker script. The handlers of atexit are run by the last of them. */
extern void (*const _destructors[])(void), (*const _destructors_end[])(void);

void _Exit(int status)
{
    if (library_no_action)
        abort();
    /* A program's return address is the topmost long of its stack. */
    void *first, *last;
    SysGetStackInfo(&first, &last);
    register long d0 __asm__("d0") = status;
    __asm__ volatile("lea -3(%1),%%sp\n\trts" : : "d"(d0), "a"(last) : "memory");
    __builtin_unreachable();
}

void exit(int status)
{
    for (size_t left = _destructors_end - _destructors; left > 0;)
        _destructors[--left]();
    _Exit(status);
}
#endif

void _exit(int status)
{
    _Exit(status);
}
