/* A product of matrices of 16-bit numbers: multiplies, whose time depends on their data. */
#include <stdint.h>
#include "kernels/pages.h"

enum { SIDE = 28 };
static int16_t left[SIDE][SIDE], right[SIDE][SIDE];

uint32_t main(void)
{
    uint32_t sum = 1;

    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            sum += (sum << 7) + 12345;
            left[row][column] = sum >> 20;
            right[row][column] = sum >> 12 & 0xFFF;
        }
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            int32_t product = 0;
            for (int k = 0; k < SIDE; k++)
                product += left[row][k] * right[k][column];
            sum += sum + product + (sum >> 31);
        }
    return sum;
}
