#include <stddef.h>
#include <stdint.h>
void fold(uint8_t state[4], const uint8_t *bytes, size_t count);
