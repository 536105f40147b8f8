/* The modes of operation, for every block cipher. A cipher includes this file last, having defined:
 *
 *     BLOCK_BYTES     a multiple of 4
 *     STACK_BYTES     the most stack that the whole guest uses
 *     Schedule        the type of its expanded key
 *     Status block_set_key(Schedule *, const Parameters *, bool decrypt)
 *     void block_encrypt(Schedule *, uint8_t *block)      in place, always at an even address
 *     void block_decrypt(Schedule *, uint8_t *block)
 *
 * Only the direction that block_set_key was given is called. A cipher that keeps its tables in
 * chunks defines BLOCK_LOCK(schedule) and BLOCK_UNLOCK(schedule), which surround each piece of the
 * message; it may add guest_prepare and guest_release below this file, and use context->schedule.
 *
 * A cipher with a faster loop of its own defines BLOCK_RUN(schedule, first, end, chain), for one or
 * more blocks: ECB if `chain` is null, or else CBC encryption, which also updates `chain`. */
#include <guest.h>
#include <stdbool.h>

#ifndef BLOCK_LOCK
#define BLOCK_LOCK(schedule) ((void)0)
#define BLOCK_UNLOCK(schedule) ((void)0)
#endif

/* The slots and values of the options that the catalogue gives every block cipher. */
enum { OPTION_FEEDBACK_BITS = 14, OPTION_MODE = 15 };
enum Mode { MODE_ECB, MODE_CBC, MODE_CFB, MODE_OFB_ISO_10116, MODE_OFB_FIPS_81 };

typedef union __attribute__((may_alias)) {
    uint8_t bytes[BLOCK_BYTES];
    uint32_t words[BLOCK_BYTES / 4];
} Block;

struct Context {
    Block chain; /* the IV, then the last ciphertext block or the feedback register */
    uint16_t mode, segment_bytes, decrypt;
    Schedule schedule;
};

GUEST_NEEDS(sizeof(Context), STACK_BYTES);

Status guest_setup(Context *context, const Parameters *parameters)
{
    context->mode = parameters->option[OPTION_MODE];
    context->segment_bytes = parameters->option[OPTION_FEEDBACK_BITS] / 8;
    context->decrypt = parameters->decrypt;
    if (context->mode != MODE_ECB)
        context->chain = *(const Block *)parameters->iv.data;
    /* The feedback modes run the cipher forwards in both directions. */
    return block_set_key(&context->schedule, parameters, context->decrypt && context->mode <= MODE_CBC);
}

INLINE void xor_block(Block *block, const Block *other)
{
#pragma GCC unroll 8
    for (unsigned i = 0; i < BLOCK_BYTES / 4; i++)
        block->words[i] ^= other->words[i];
}

static void run_whole_blocks(Context *context, Block *block, const Block *end)
{
    Schedule *schedule = &context->schedule;

#ifdef BLOCK_RUN
    if (context->mode == MODE_ECB || !context->decrypt) {
        BLOCK_RUN(schedule, block, end, context->mode == MODE_CBC ? &context->chain : NULL);
        return;
    }
#endif
    if (context->mode == MODE_ECB && !context->decrypt) {
        for (; block != end; block++)
            block_encrypt(schedule, block->bytes);
    } else if (context->mode == MODE_ECB) {
        for (; block != end; block++)
            block_decrypt(schedule, block->bytes);
    } else if (!context->decrypt) {
        const Block *previous = &context->chain;
        for (; block != end; previous = block++) {
            xor_block(block, previous);
            block_encrypt(schedule, block->bytes);
        }
        context->chain = *previous;
    } else {
        for (; block != end; block++) {
            Block ciphertext = *block;
            block_decrypt(schedule, block->bytes);
            xor_block(block, &context->chain);
            context->chain = ciphertext;
        }
    }
}

static void run_odd_blocks(Context *context, uint8_t *data, const uint8_t *end)
{
    for (Block block; data != end; data += BLOCK_BYTES) {
        for (unsigned i = 0; i < BLOCK_BYTES; i++)
            block.bytes[i] = data[i];
        run_whole_blocks(context, &block, &block + 1);
        for (unsigned i = 0; i < BLOCK_BYTES; i++)
            data[i] = block.bytes[i];
    }
}

/* One step of CFB or OFB. Only the message's last segment may be short. */
static void run_segment(Context *context, uint8_t *data, unsigned length)
{
    Block keystream = context->chain;
    uint8_t *feedback = context->chain.bytes;

    block_encrypt(&context->schedule, keystream.bytes);
    if (context->mode == MODE_OFB_ISO_10116) {
        context->chain = keystream;
        for (unsigned i = 0; i < length; i++)
            data[i] ^= keystream.bytes[i];
        return;
    }

    for (unsigned i = length; i < BLOCK_BYTES; i++)
        *feedback++ = context->chain.bytes[i];
    for (unsigned i = 0; i < length; i++) {
        uint8_t before = data[i];
        data[i] ^= keystream.bytes[i];
        if (context->mode == MODE_OFB_FIPS_81)
            *feedback++ = keystream.bytes[i];
        else
            *feedback++ = context->decrypt ? before : data[i];
    }
}

Status guest_process(Context *context, uint8_t *data, uint32_t length)
{
    uint8_t *end = data + length;

    BLOCK_LOCK(&context->schedule);
    if (context->mode > MODE_CBC) {
        for (unsigned left = length, step = context->segment_bytes; left > 0; left -= step) {
            if (left < step)
                step = left;
            run_segment(context, end - left, step);
        }
    } else if (is_even(data)) {
        run_whole_blocks(context, (Block *)data, (const Block *)end);
    } else {
        run_odd_blocks(context, data, end);
    }
    BLOCK_UNLOCK(&context->schedule);
    return STATUS_OK;
}
