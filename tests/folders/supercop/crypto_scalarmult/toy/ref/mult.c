#include "crypto_scalarmult.h"
#include "crypto_uint32.h"

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p)
{
    crypto_uint32_store(q, crypto_uint32_load(n) * crypto_uint32_load(p));
    return 0;
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n)
{
    return crypto_scalarmult(q, n, (const unsigned char *)"base");
}
