#include <sys/syscall.h>
#include "randombytes.h"
int randombytes(uint8_t *bytes, size_t count) { return syscall(SYS_getrandom, bytes, count, 0) < 0; }
