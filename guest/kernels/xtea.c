/* XTEA's rounds: shifts, additions and a small table, all in registers. */
#include <stdint.h>
#include "kernels/pages.h"

static volatile uint32_t seed = 0x01234567;

uint32_t main(void)
{
    uint32_t key[4] = {seed, ~seed, seed >> 3, seed << 5}, a = 0, b = 0, sum = 0;

    for (int round = 0; round < 8000; round++) {
        a += ((b << 4 ^ b >> 5) + b) ^ (sum + key[sum & 3]);
        sum += 0x9E3779B9;
        b += ((a << 4 ^ a >> 5) + a) ^ (sum + key[sum >> 11 & 3]);
    }
    return a ^ b;
}
