/* Insertion sort: loads, stores and comparisons. */
#include <stdint.h>
#include "kernels/pages.h"

enum { COUNT = 400 };
static uint32_t keys[COUNT];

uint32_t main(void)
{
    uint32_t seed = 1, sum = 0;

    for (int i = 0; i < COUNT; i++) {
        seed ^= seed << 13;
        seed ^= seed >> 17;
        seed ^= seed << 5;
        int place = i;
        for (; place > 0 && keys[place - 1] > seed; place--)
            keys[place] = keys[place - 1];
        keys[place] = seed;
    }
    for (int i = 0; i < COUNT; i++)
        sum += sum + keys[i] + (sum >> 31);
    return sum;
}
