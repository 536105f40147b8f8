/* The sieve of Eratosthenes: byte stores in short loops. */
#include <stdint.h>
#include "kernels/pages.h"

enum { LIMIT = 16000 };
static uint8_t is_composite[LIMIT];

uint32_t main(void)
{
    uint32_t sum = 0;

    for (uint32_t n = 2; n < LIMIT; n++) {
        if (is_composite[n]) {
            is_composite[n] = 0;
            continue;
        }
        sum += n;
        for (uint32_t multiple = 2 * n; multiple < LIMIT; multiple += n)
            is_composite[multiple] = 1;
    }
    return sum;
}
