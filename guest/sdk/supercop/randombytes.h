#ifndef randombytes_h
#define randombytes_h

#ifdef __cplusplus
extern "C"
#endif
void randombytes(unsigned char *bytes, unsigned long long count);

#endif
