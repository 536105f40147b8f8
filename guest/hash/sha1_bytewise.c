/* SHA-1 as CryptoPalm has it (section 3.3): in the shape of MIRACL's, which takes one byte a call.
 * The padding goes the same way. */
#include <guest.h>

#define SHA_SHORT_FUNCTIONS
#include "hash/initial_values.h"
#include "hash/sha_compress.h"

struct Context {
    uint32_t bits_low, bits_high;
    uint32_t h[5], w[80];
};

GUEST_NEEDS(sizeof(Context), 192);

static void start(Context *sha)
{
    for (unsigned i = 0; i < 80; i++)
        sha->w[i] = 0;
    sha->bits_low = sha->bits_high = 0;
    for (unsigned i = 0; i < 5; i++)
        sha->h[i] = MD4_INITIAL[i];
}

static void take_byte(Context *sha, uint8_t byte)
{
    unsigned word = sha->bits_low / 32 % 16;

    sha->w[word] = sha->w[word] << 8 | byte;
    sha->bits_low += 8;
    if (sha->bits_low == 0)
        sha->bits_high++;
    if (sha->bits_low % 512 == 0)
        sha_compress(sha->h, sha->w);
}

Status guest_setup(Context *sha, const Parameters *parameters)
{
    (void)parameters;
    start(sha);
    return STATUS_OK;
}

Status guest_process(Context *sha, uint8_t *data, uint32_t length)
{
    for (const uint8_t *end = data + length; data != end; data++)
        take_byte(sha, *data);
    return STATUS_OK;
}

/* Leaves the context ready for another message. */
Status guest_finish(Context *sha, uint8_t *digest)
{
    uint32_t low = sha->bits_low, high = sha->bits_high;

    take_byte(sha, 0x80);
    while (sha->bits_low % 512 != 448)
        take_byte(sha, 0);
    sha->w[14] = high;
    sha->w[15] = low;
    sha_compress(sha->h, sha->w);

    for (unsigned i = 0; i < 5; i++)
        store32_be(digest + 4 * i, sha->h[i]);
    start(sha);
    return STATUS_OK;
}
