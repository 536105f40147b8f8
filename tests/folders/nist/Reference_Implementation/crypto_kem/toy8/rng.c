#include <openssl/rand.h>
int randombytes(unsigned char *x, unsigned long long xlen) { return RAND_bytes(x, xlen) != 1; }
