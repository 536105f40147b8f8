/* SHA-1, or with SHA_0 the standard of 1993. Wong et al., section 6, do not say whose code they
 * ported, so this follows the one source that they cite, FIPS 180-1. */
#define STACK_BYTES 512
#define STATE_WORDS 5
#define BIG_ENDIAN_WORDS
#include "hash/md4_family.h"
#include "hash/sha_compress.h"

static void compress(State *state, const uint8_t *block)
{
    uint32_t w[80];

    load_block(w, block);
    sha_compress(state->h, w);
}
