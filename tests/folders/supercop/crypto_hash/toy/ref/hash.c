#include <string.h>
#include "crypto_hash.h"
#include "crypto_hashblocks_mix.h"

const unsigned char CRYPTO_NAMESPACE(constant)[] = "the last";

int CRYPTO_NAMESPACETOP(unsigned char *out, const unsigned char *in, unsigned long long length)
{
    unsigned char state[crypto_hashblocks_mix_STATEBYTES] = {0};
    crypto_hashblocks_mix(state, in, length);
    crypto_hashblocks_mix(state, CRYPTO_NAMESPACE(constant), 8);
    memcpy(out, state, crypto_hash_toy_BYTES);
    return 0;
}
