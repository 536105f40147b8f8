/* Gives an eSTREAM cipher the interface crypto_stream. One source of its folder includes this. */
#include <string.h>

#include "crypto_stream.h"
#include "e/ecrypt-sync.h"

static void estream_start(ECRYPT_ctx *state, const u8 *nonce, const u8 *key)
{
    static char has_tables;

    if (!has_tables)
        ECRYPT_init();
    has_tables = 1;
    ECRYPT_keysetup(state, key, 8 * crypto_stream_KEYBYTES, 8 * crypto_stream_NONCEBYTES);
    ECRYPT_ivsetup(state, nonce);
}

int crypto_stream_xor(unsigned char *to, const unsigned char *from, unsigned long long length,
                      const unsigned char *nonce, const unsigned char *key)
{
    ECRYPT_ctx state;

    estream_start(&state, nonce, key);
    ECRYPT_encrypt_bytes(&state, from, to, length);
    return 0;
}

int crypto_stream(unsigned char *to, unsigned long long length, const unsigned char *nonce, const unsigned char *key)
{
#ifdef ECRYPT_GENERATES_KEYSTREAM
    ECRYPT_ctx state;

    estream_start(&state, nonce, key);
    ECRYPT_keystream_bytes(&state, to, length);
    return 0;
#else
    memset(to, 0, length);
    return crypto_stream_xor(to, to, length, nonce, key);
#endif
}
