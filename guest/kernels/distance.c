/* The edit distance of two strings: branches that depend on data. */
#include <stdint.h>
#include "kernels/pages.h"

enum { LENGTH = 120 };
static uint8_t first[LENGTH], second[LENGTH];
static uint16_t row[LENGTH + 1];

uint32_t main(void)
{
    uint32_t seed = 1;

    for (int i = 0; i < LENGTH; i++) {
        seed += (seed << 9) + 77777;
        first[i] = seed >> 30;
        second[i] = seed >> 24 & 3;
        row[i + 1] = i + 1;
    }
    for (int i = 0; i < LENGTH; i++) {
        uint16_t diagonal = i, least = i + 1;
        for (int j = 0; j < LENGTH; j++) {
            uint16_t above = row[j + 1], replaced = diagonal + (first[i] != second[j]);
            least = (above < least ? above : least) + 1;
            if (replaced < least)
                least = replaced;
            row[j + 1] = least;
            diagonal = above;
        }
    }
    return row[LENGTH];
}
