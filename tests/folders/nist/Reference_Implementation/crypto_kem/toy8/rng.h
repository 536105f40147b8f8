int randombytes(unsigned char *x, unsigned long long xlen);
