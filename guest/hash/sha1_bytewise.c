/* SHA-1 as CryptoPalm has it (section 3.3): through MIRACL's interface, which takes one byte a
 * call. The padding goes the same way. */
#include <guest.h>

#include "hash/initial_values.h"
#include "hash/sha_compress.h"

struct Context {
    uint64_t bits;
    uint32_t h[5], w[80];
};

GUEST_NEEDS(sizeof(Context), 192);

static void take_byte(Context *sha, uint8_t byte)
{
    uint32_t *word = &sha->w[(unsigned)sha->bits / 32 % 16];

    *word = *word << 8 | byte;
    sha->bits += 8;
    if ((unsigned)sha->bits % 512 == 0)
        sha_compress(sha->h, sha->w);
}

Status guest_setup(Context *sha, const Parameters *parameters)
{
    (void)parameters;
    sha->bits = 0;
    for (unsigned i = 0; i < 5; i++)
        sha->h[i] = MD4_INITIAL[i];
    return STATUS_OK;
}

Status guest_process(Context *sha, uint8_t *data, uint32_t length)
{
    for (const uint8_t *end = data + length; data != end; data++)
        take_byte(sha, *data);
    return STATUS_OK;
}

Status guest_finish(Context *sha, uint8_t *digest)
{
    uint64_t bits = sha->bits;

    take_byte(sha, 0x80);
    while ((unsigned)sha->bits % 512 != 448)
        take_byte(sha, 0);
    sha->w[14] = bits >> 32;
    sha->w[15] = bits;
    sha_compress(sha->h, sha->w);

    for (unsigned i = 0; i < 5; i++)
        store32_be(digest + 4 * i, sha->h[i]);
    return STATUS_OK;
}
