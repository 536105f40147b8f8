/* CRC-32 by table: a short loop of shifts and indexed loads. */
#include <stdint.h>
#include "kernels/pages.h"

static uint32_t table[256];

uint32_t main(void)
{
    uint32_t crc = 0;

    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t entry = byte;
        for (int bit = 0; bit < 8; bit++)
            entry = entry >> 1 ^ (entry & 1 ? 0xEDB88320 : 0);
        table[byte] = entry;
    }
    for (uint32_t i = 0; i < 20000; i++)
        crc = crc >> 8 ^ table[(crc + i) & 0xFF];
    return crc;
}
