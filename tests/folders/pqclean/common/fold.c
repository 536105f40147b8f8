#include "fold.h"

void fold(uint8_t state[4], const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        state[i % 4] += bytes[i] ^ state[(i + 3) % 4];
}
