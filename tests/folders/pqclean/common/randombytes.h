#include <stddef.h>
#include <stdint.h>
#define randombytes PQCLEAN_randombytes
int randombytes(uint8_t *bytes, size_t count);
