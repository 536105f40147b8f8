/* Makes a guest of a SUPERCOP or NIST lightweight-cryptography folder. Its api.h tells which kind. */
#include <guest.h>
#include <string.h>

#include "api.h"

GUEST_NEEDS(0, STACK_BYTES);

/* Tells the builder the kind's initial, and the lengths of the key, the nonce and the result. */
#define SHAPE(...) __attribute__((section(".guest.shape"), used)) const uint16_t guest_shape[4] = {__VA_ARGS__}

#if defined CRYPTO_ABYTES && !defined ADAPT_HASH
#include "crypto_aead.h"
SHAPE('a', CRYPTO_KEYBYTES, CRYPTO_NPUBBYTES, CRYPTO_ABYTES);

Status guest_process_whole(const Parameters *in, const uint8_t *message, uint32_t length, uint8_t *output, uint8_t *tag)
{
    unsigned long long written = 0;
    int error = crypto_aead_encrypt(output, &written, message, length, in->extra.data, in->extra.length, NULL,
                                    in->iv.data, in->key.data);

    memcpy(tag, output + length, CRYPTO_ABYTES);
    return error || written != length + CRYPTO_ABYTES ? STATUS_FAILED : STATUS_OK;
}

#elif defined CRYPTO_NONCEBYTES && !defined ADAPT_HASH
#include "crypto_stream.h"
SHAPE('s', CRYPTO_KEYBYTES, CRYPTO_NONCEBYTES, 0);

Status guest_process_whole(const Parameters *in, const uint8_t *message, uint32_t length, uint8_t *output, uint8_t *tag)
{
    return crypto_stream_xor(output, message, length, in->iv.data, in->key.data) ? STATUS_FAILED : STATUS_OK;
}

#elif defined CRYPTO_BYTES && !defined CRYPTO_PUBLICKEYBYTES && (defined ADAPT_HASH || !defined CRYPTO_KEYBYTES)
#include "crypto_hash.h"
SHAPE('h', 0, 0, CRYPTO_BYTES);

Status guest_process_whole(const Parameters *in, const uint8_t *message, uint32_t length, uint8_t *output, uint8_t *digest)
{
    return crypto_hash(digest, message, length) ? STATUS_FAILED : STATUS_OK;
}

#else
#error "api.h describes none of crypto_aead, crypto_stream and crypto_hash"
#endif
