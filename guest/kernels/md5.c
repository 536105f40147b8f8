/* The hash kernel: long straight code on 32-bit words. */
#define STACK_BYTES 224
#define STATE_WORDS 4
#include "hash/md4_family.h"
#include "hash/md5_functions.h"

static void compress(State *state, const uint8_t *block)
{
    uint32_t x[16], a = state->h[0], b = state->h[1], c = state->h[2], d = state->h[3];

    load_block(x, block);
#include "hash/md5_steps.h"
    state->h[0] += a;
    state->h[1] += b;
    state->h[2] += c;
    state->h[3] += d;
    memset(x, 0, sizeof x);
}

#define MESSAGE_BYTES 8192
#include "kernels/message.h"
