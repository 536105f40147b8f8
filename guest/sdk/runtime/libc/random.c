/* The top bits of a linear congruential generator, with the constants of Knuth's MMIX. */
#include <stdint.h>
#include <stdlib.h>

static uint64_t state = 1;

static uint32_t next(void)
{
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 33;
}

long random(void) { return next(); }
int rand(void) { return next() & RAND_MAX; }
void srandom(unsigned seed) { state = seed; }
void srand(unsigned seed) { state = seed; }
