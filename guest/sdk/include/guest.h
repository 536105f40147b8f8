/* What a guest library implements. The driver calls, for each sample:
 *
 *     guest_prepare                                      not timed
 *     for each call:                                     timed
 *         guest_setup
 *         guest_process on each piece, then guest_finish     (ciphers, hashes, AEAD)
 *         guest_operate                                      (operations)
 *     guest_finish (operations only), guest_report, guest_release      not timed
 *
 * A function that the guest leaves out is not called. */
#ifndef GUEST_H
#define GUEST_H

#include "bits.h"
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Anything but STATUS_OK ends the run with an error. */
typedef uint16_t Status;
enum { STATUS_OK, STATUS_BAD_PARAMETER, STATUS_OUT_OF_MEMORY, STATUS_FAILED };

/* The guest defines `struct Context`. The driver allocates it, zeroed, once a run. */
typedef struct Context Context;

/* `data` is even, and stays valid for the whole run. */
typedef struct {
    const uint8_t *data;
    uint32_t length;
} Bytes;

typedef struct {
    Bytes key;           /* an operation's secret operands */
    Bytes iv;            /* or nonce */
    Bytes extra;         /* associated data, or an operation's public operands */
    uint32_t option[16]; /* indexed by each option's `slot` in the catalogue */
    uint16_t decrypt;
    uint16_t library;    /* the reference number, for SysLibTblEntry */
} Parameters;

Status guest_prepare(Context *context, const Parameters *parameters);
Status guest_setup(Context *context, const Parameters *parameters);

/* Works in place on 1 to 16,384 bytes, which may lie at an odd address. Every piece but the last
 * is a multiple of the catalogue's `block_bytes`. */
Status guest_process(Context *context, uint8_t *data, uint32_t length);

Status guest_operate(Context *context, const Parameters *parameters);

/* Writes the digest, the tag or the operation's result, at an even address. */
Status guest_finish(Context *context, uint8_t *result);

/* Writes one number for each of the catalogue's `figures`. */
Status guest_report(Context *context, uint32_t *figures);

Status guest_release(Context *context, const Parameters *parameters);

/* For code that takes a message in one call: this alone, in place of setup, process and finish. An
 * AEAD's `output` is a buffer of its own, with room for the tag; any other's is the message. */
Status guest_process_whole(const Parameters *parameters, const uint8_t *message, uint32_t length, uint8_t *output,
                           uint8_t *result);

#ifdef __cplusplus
}
#endif

/* States, once in each guest, the size of its context and the most stack that it uses. */
#define GUEST_NEEDS(context_bytes, stack_bytes) \
    __attribute__((section(".guest.needs"), used)) const uint32_t guest_needs[2] = {context_bytes, stack_bytes}

/* Puts a constant into resource 'tabl' `id` of the library, where resource.h finds it. */
#define IN_RESOURCE(id) __attribute__((section(".resource." #id), used, retain, aligned(2)))

#endif
