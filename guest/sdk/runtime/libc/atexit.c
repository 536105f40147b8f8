#include <stdlib.h>

#include "private.h"

/* As many as C promises. */
static struct {
    void (*function)(void *);
    void *argument;
} handlers[32];
static unsigned registered;

/* How C++ registers the destructors of static objects. */
int __cxa_atexit(void (*function)(void *), void *argument, UNUSED void *module)
{
    if (registered == sizeof handlers / sizeof *handlers)
        return -1;
    handlers[registered].function = function;
    handlers[registered++].argument = argument;
    return 0;
}

int atexit(void (*function)(void))
{
    return __cxa_atexit((void (*)(void *))function, NULL, NULL);
}

__attribute__((destructor)) static void run_exit_handlers(void)
{
    while (registered > 0) {
        registered--;
        handlers[registered].function(handlers[registered].argument);
    }
}
