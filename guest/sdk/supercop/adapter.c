/* Makes a guest of a SUPERCOP, PQClean or NIST folder. The builder writes folder_interface.h, which
 * includes the folder's declarations, and defines NAMED and one of the INTERFACE_ macros. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "folder_interface.h"

/* A folder's macros may have any name, and guest.h's types are wanted under their own. */
#undef Status
#undef Context
#undef Bytes
#undef Parameters
#include <guest.h>

#include "exchange.h"

GUEST_NEEDS(0, STACK_BYTES);

/* Tells the builder what api.h says, in the order of its `Lengths`. */
enum { AT_KEY, AT_NONCE, AT_SECRET_NONCE, AT_RESULT, AT_PUBLIC_KEY, AT_CIPHERTEXT, LENGTH_COUNT };
#define LENGTHS(...) \
    __attribute__((section(".guest.shape"), used)) const uint32_t guest_shape[LENGTH_COUNT] = {__VA_ARGS__}

static __attribute__((unused)) int folder_absent(void)
{
    return FOLDER_ABSENT;
}
#define OPTIONAL(function) extern __typeof__(function) function __attribute__((weak, alias("folder_absent")))

#define AT(index) ((void *)operands[index].data)
#define SPAN(index) AT(index), operands[index].length

#define PROCESS_WHOLE                                                                                      \
    Status guest_process_whole(const Parameters *in, const uint8_t *message, uint32_t length, uint8_t *output, \
                               uint8_t *result)

#if defined INTERFACE_HASH
LENGTHS([AT_RESULT] = NAMED(CRYPTO_BYTES));

PROCESS_WHOLE
{
    return NAMED(crypto_hash)(result, message, length) ? STATUS_FAILED : STATUS_OK;
}

int folder_call(uint32_t function, FolderOperand *operands)
{
    return NAMED(crypto_hash)(AT(0), SPAN(1));
}

#elif defined INTERFACE_STREAM
LENGTHS([AT_KEY] = CRYPTO_KEYBYTES, [AT_NONCE] = CRYPTO_NONCEBYTES);
OPTIONAL(crypto_stream);

PROCESS_WHOLE
{
    return crypto_stream_xor(output, message, length, in->iv.data, in->key.data) ? STATUS_FAILED : STATUS_OK;
}

int folder_call(uint32_t function, FolderOperand *operands)
{
    return function == 0 ? crypto_stream_xor(AT(0), SPAN(1), AT(2), AT(3)) : crypto_stream(SPAN(0), AT(2), AT(3));
}

#elif defined INTERFACE_AEAD
#ifndef CRYPTO_NSECBYTES
#define CRYPTO_NSECBYTES 0
#endif
LENGTHS([AT_KEY] = CRYPTO_KEYBYTES, [AT_NONCE] = CRYPTO_NPUBBYTES, [AT_SECRET_NONCE] = CRYPTO_NSECBYTES,
        [AT_RESULT] = CRYPTO_ABYTES);
OPTIONAL(crypto_aead_decrypt);

/* The result is whatever follows the first `length` bytes: at most CRYPTO_ABYTES. */
PROCESS_WHOLE
{
    static uint32_t secret_nonce[CRYPTO_NSECBYTES / 4 + 1];
    unsigned long long written = length + CRYPTO_ABYTES;

    if (crypto_aead_encrypt(output, &written, message, length, in->extra.data, in->extra.length,
                            (void *)secret_nonce, in->iv.data, in->key.data) ||
        written - length > CRYPTO_ABYTES)
        return STATUS_FAILED;
    memcpy(result, output + length, written - length);
    return STATUS_OK;
}

int folder_call(uint32_t function, FolderOperand *operands)
{
    unsigned long long written = operands[0].length;
    int status = function == 0 ? crypto_aead_encrypt(AT(0), &written, SPAN(1), SPAN(2), AT(3), AT(4), AT(5))
                               : crypto_aead_decrypt(AT(0), &written, AT(1), SPAN(2), SPAN(3), AT(4), AT(5));

    operands[0].length = written > UINT32_MAX ? UINT32_MAX : written;
    return status;
}

#elif defined INTERFACE_AUTH || defined INTERFACE_ONETIMEAUTH
#ifdef INTERFACE_AUTH
#define AUTHENTICATE crypto_auth
#define VERIFY crypto_auth_verify
#else
#define AUTHENTICATE crypto_onetimeauth
#define VERIFY crypto_onetimeauth_verify
#endif
LENGTHS([AT_KEY] = CRYPTO_KEYBYTES, [AT_RESULT] = CRYPTO_BYTES);
OPTIONAL(VERIFY);

PROCESS_WHOLE
{
    return AUTHENTICATE(result, message, length, in->key.data) ? STATUS_FAILED : STATUS_OK;
}

int folder_call(uint32_t function, FolderOperand *operands)
{
    return function == 0 ? AUTHENTICATE(AT(0), SPAN(1), AT(2)) : VERIFY(AT(0), SPAN(1), AT(2));
}

#elif defined INTERFACE_SCALARMULT
LENGTHS([AT_KEY] = CRYPTO_SCALARBYTES, [AT_RESULT] = CRYPTO_BYTES);

int folder_call(uint32_t function, FolderOperand *operands)
{
    return function == 0 ? crypto_scalarmult(AT(0), AT(1), AT(2)) : crypto_scalarmult_base(AT(0), AT(1));
}

#elif defined INTERFACE_KEM
LENGTHS([AT_KEY] = NAMED(CRYPTO_SECRETKEYBYTES), [AT_PUBLIC_KEY] = NAMED(CRYPTO_PUBLICKEYBYTES),
        [AT_CIPHERTEXT] = NAMED(CRYPTO_CIPHERTEXTBYTES), [AT_RESULT] = NAMED(CRYPTO_BYTES));

int folder_call(uint32_t function, FolderOperand *operands)
{
    if (function == 0)
        return NAMED(crypto_kem_keypair)(AT(0), AT(1));
    return function == 1 ? NAMED(crypto_kem_enc)(AT(0), AT(1), AT(2)) : NAMED(crypto_kem_dec)(AT(0), AT(1), AT(2));
}

#elif defined INTERFACE_SIGN
LENGTHS([AT_KEY] = NAMED(CRYPTO_SECRETKEYBYTES), [AT_PUBLIC_KEY] = NAMED(CRYPTO_PUBLICKEYBYTES),
        [AT_RESULT] = NAMED(CRYPTO_BYTES));

int folder_call(uint32_t function, FolderOperand *operands)
{
    /* Some folders write a size_t here, and others an unsigned long long. One half stays zero. */
    union {
        unsigned long long whole;
        uint32_t halves[2];
    } written = {0};

    if (function == 0)
        return NAMED(crypto_sign_keypair)(AT(0), AT(1));
    /* These two may be macros, which would take SPAN for one argument. */
    uint32_t length = operands[1].length;
    int status = function == 1 ? NAMED(crypto_sign)(AT(0), (void *)&written, AT(1), length, AT(2))
                               : NAMED(crypto_sign_open)(AT(0), (void *)&written, AT(1), length, AT(2));
    operands[0].length = written.halves[0] | written.halves[1];
    return status;
}
#endif
