/* randombytes, under both of its names. RANDOM_COUNT is the type that the folder declares. */
#include <stddef.h>

#define WITHOUT_DECLARATIONS
#include "exchange.h"
#include "folder_interface.h"

__attribute__((weak)) int randombytes(uint8_t *bytes, RANDOM_COUNT count)
{
    folder_random(bytes, count);
    return 0;
}

int PQCLEAN_randombytes(uint8_t *bytes, RANDOM_COUNT count) __attribute__((weak, alias("randombytes")));
