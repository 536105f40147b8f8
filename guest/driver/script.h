/* The driver's parameter block: which library to open, and which calls to make.
 * crates/bench-measure/src/driver/script.rs writes it. */
#ifndef SCRIPT_H
#define SCRIPT_H

#define SCRIPT_VERSION 1

/* What the driver tells the host with TRAP #13, in D1. D0 holds the value named here. */
#define HOST_READY 0        /* the address of the Script, with its buffers allocated */
#define HOST_SAMPLE 1       /* a sample is about to be prepared */
#define HOST_TIMER 2        /* the next TimGetTicks starts or stops the timer */
#define HOST_ENTER 3        /* the address of the Step whose arguments have just been pushed */
#define HOST_LEAVE 4        /* that call's result */
#define HOST_LOADED 5       /* the globals of the system library that has just been loaded */

/* Offsets for invoke.S. */
#define STEP_ROUTE 0
#define STEP_TARGET 4
#define STEP_FUNCTION 10
#define STEP_WORDS 14
#define STEP_ARGUMENTS 18

#ifndef __ASSEMBLER__
#include <stddef.h>
#include <stdint.h>

enum Linkage { LINK_SYSTEM, LINK_BUNDLED, LINK_GLIB };
enum Section { OPEN, BEFORE_SAMPLE, TIMED, AFTER_SAMPLE, CLOSE, SECTIONS };

enum Action {
    CALL,
    CALL_ON_PIECES, /* once for each piece of the message */
    STORE           /* copies the other arguments to the address in the first two words */
};

/* PilotMain's result: a Failure in the high word, and the error code behind it in the low one. */
enum Failure { NO_FAILURE, BAD_SCRIPT, NO_MEMORY, NO_LIBRARY, CALL_FAILED };

typedef struct {
    const void *route;  /* set by the driver: the code in invoke.S that makes this kind of call */
    const void *target; /* set by the driver: what that code needs */
    uint16_t action;
    uint16_t function;    /* counted from 1; a system library's trap is 0xA800 more */
    uint16_t status_mask; /* the bits of the result that must be clear */
    uint16_t words;
    uint16_t length_word; /* the argument word that takes a piece's length */
    uint16_t arguments[23]; /* as they lie on the stack */
} Step;

/* With an offset, the contents are part of the script; without, a zeroed chunk is allocated. */
typedef struct {
    uint8_t *address;
    uint16_t size;
    uint16_t offset;
} Buffer;

/* Adds a buffer's address to the long at an offset in the script, or stores the library's
 * reference number in the word there. */
typedef struct {
    uint16_t offset;
    uint16_t buffer;
} Fixup;
#define FIXUP_LIBRARY 0xFFFF

/* The buffers, the steps, the fixups and the buffers' contents follow, in that order. */
typedef struct {
    uint16_t version;
    uint16_t linkage;
    uint32_t type;
    uint32_t creator;
    uint32_t bundle_offset; /* of a bundled library's entry point, from the driver's own */
    uint32_t samples;
    uint32_t calls;
    uint32_t message_bytes;
    uint16_t piece_bytes;
    uint16_t buffer_count;
    uint16_t fixup_count;
    uint16_t section_start[SECTIONS + 1]; /* in steps */
    char title[32];
    Buffer buffers[];
} Script;

_Static_assert(sizeof(Script) == 78 && sizeof(Step) == 64, "the host's layout");
_Static_assert(offsetof(Step, target) == STEP_TARGET && offsetof(Step, function) == STEP_FUNCTION &&
                   offsetof(Step, words) == STEP_WORDS && offsetof(Step, arguments) == STEP_ARGUMENTS,
               "invoke.S's offsets");
#endif

#endif
