#include "crypto_hashblocks.h"
#include "crypto_uint32.h"

/* The hash has one of the same name. */
const crypto_uint32 CRYPTO_SHARED_NAMESPACE(constant) = 0x9E3779B9;

int crypto_hashblocks(unsigned char *state, const unsigned char *in, unsigned long long length)
{
    crypto_uint32 a = crypto_uint32_load(state), b = crypto_uint32_load_bigendian(state + 4);
    for (unsigned i = 0; i < length; i++) {
        a += (b ^ in[i]) + CRYPTO_SHARED_NAMESPACE(constant);
        b = (b << 7 | b >> 25) ^ a;
    }
    crypto_uint32_store(state, a);
    crypto_uint32_store_bigendian(state + crypto_hashblocks_STATEBYTES - 4, b);
    return 0;
}
