#include "crypto_onetimeauth.h"

int crypto_onetimeauth(unsigned char *tag, const unsigned char *in, unsigned long long length, const unsigned char *k)
{
    unsigned char sum = *k;
    for (unsigned i = 0; i < length; i++)
        sum = 3 * sum + in[i];
    *tag = sum;
    return 0;
}

int crypto_onetimeauth_verify(const unsigned char *tag, const unsigned char *in, unsigned long long length,
                              const unsigned char *k)
{
    unsigned char expected;
    crypto_onetimeauth(&expected, in, length, k);
    return -(expected != *tag);
}
