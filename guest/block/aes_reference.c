/* Rijndael in the style of its reference code, as Wong et al. describe their port (section 5.1): a
 * matrix of bytes, a routine for each step, and products through logarithms.
 *
 * A routine that needs a table initialises a local copy or, with IN_CHUNK, locks a chunk whose
 * handle is in the library's table entry. The paper does not say which routines hold the tables;
 * here the steps do, and pass them down. */
#include "block/aes_logarithms.h"
#include "block/local_table.h"
#include <guest.h>
#include <palmos.h>
#include <stdbool.h>

#define BLOCK_BYTES 16
#define STACK_BYTES 1024

enum { MAX_ROUNDS = 14 };

typedef uint8_t State[4][4]; /* row, column */

typedef struct {
    State keys[MAX_ROUNDS + 1];
    unsigned rounds;
    uint16_t library;
} Schedule;

typedef struct EVEN {
    uint8_t of[256];
} Sbox;

typedef struct {
    Sbox sbox, inverse_sbox;
    Logarithms logarithms;
} Tables;

static const Tables tables = {
    {{AES_SBOX(SBOX_ENTRY, 0)}},
    {{AES_SBOX(INVERSE_SBOX_ENTRY, 0)}},
    LOGARITHMS,
};

/* Declares `name`, a pointer to a member of the tables, for use until RELEASE_TABLE. */
#ifdef IN_CHUNK
#define ACQUIRE_TABLE(Type, name, member)                         \
    MemHandle chunk = SysLibTblEntry(schedule->library)->globals; \
    const Type *name = &((const Tables *)MemHandleLock(chunk))->member
#define RELEASE_TABLE() MemHandleUnlock(chunk)
#else
#define ACQUIRE_TABLE(Type, name, member)                   \
    Type local;                                             \
    initialise_local(&local, &tables.member, sizeof local); \
    const Type *name = &local
#define RELEASE_TABLE() (void)schedule
#endif

static uint8_t multiply(const Logarithms *field, uint8_t a, uint8_t b)
{
    return a && b ? field->antilog[(field->log[a] + field->log[b]) % 255] : 0;
}

static void add_round_key(State state, const State key)
{
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++)
            state[row][column] ^= key[row][column];
    }
}

/* Row n moves left by n times `step`: 1 to encrypt, 3 to decrypt. */
static void shift_row(State state, int step)
{
    uint8_t shifted[4];

    for (int row = 1; row < 4; row++) {
        for (int column = 0; column < 4; column++)
            shifted[column] = state[row][(column + row * step) % 4];
        for (int column = 0; column < 4; column++)
            state[row][column] = shifted[column];
    }
}

static void substitute(State state, const Sbox *sbox)
{
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++)
            state[row][column] = sbox->of[state[row][column]];
    }
}

static void byte_sub(const Schedule *schedule, State state)
{
    ACQUIRE_TABLE(Sbox, sbox, sbox);
    substitute(state, sbox);
    RELEASE_TABLE();
}

static void inverse_byte_sub(const Schedule *schedule, State state)
{
    ACQUIRE_TABLE(Sbox, sbox, inverse_sbox);
    substitute(state, sbox);
    RELEASE_TABLE();
}

static void mix_column(const Schedule *schedule, State state, bool inverse)
{
    ACQUIRE_TABLE(Logarithms, field, logarithms);
    for (int column = 0; column < 4; column++) {
        uint8_t mixed[4];
        for (int row = 0; row < 4; row++) {
            uint8_t a = state[row][column], b = state[(row + 1) % 4][column];
            uint8_t c = state[(row + 2) % 4][column], d = state[(row + 3) % 4][column];
            if (inverse)
                mixed[row] = multiply(field, 14, a) ^ multiply(field, 11, b) ^
                             multiply(field, 13, c) ^ multiply(field, 9, d);
            else
                mixed[row] = multiply(field, 2, a) ^ multiply(field, 3, b) ^ c ^ d;
        }
        for (int row = 0; row < 4; row++)
            state[row][column] = mixed[row];
    }
    RELEASE_TABLE();
}

/* Row `row` of word `n` of the expanded key. */
#define KEY_BYTE(n, row) schedule->keys[(n) / 4][row][(n) % 4]

static Status block_set_key(Schedule *schedule, const Parameters *parameters, bool decrypt)
{
    unsigned key_words = parameters->key.length / 4, constant = 1;

    (void)decrypt;
    schedule->rounds = key_words + 6;
    schedule->library = parameters->library;
    for (unsigned i = 0; i < 4 * key_words; i++)
        KEY_BYTE(i / 4, i % 4) = parameters->key.data[i];

    ACQUIRE_TABLE(Sbox, sbox, sbox);
    for (unsigned n = key_words; n < 4 * (schedule->rounds + 1); n++) {
        unsigned phase = n % key_words;
        for (unsigned row = 0; row < 4; row++) {
            uint8_t byte = KEY_BYTE(n - 1, (row + (phase == 0)) % 4);
            if (phase == 0 || (phase == 4 && key_words == 8))
                byte = sbox->of[byte];
            KEY_BYTE(n, row) = KEY_BYTE(n - key_words, row) ^ byte;
        }
        if (phase == 0) {
            KEY_BYTE(n, 0) ^= constant;
            constant = TIMES_2(constant);
        }
    }
    RELEASE_TABLE();
    return STATUS_OK;
}

/* A block lists the state column by column. */
static void transpose(State to, const State from)
{
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++)
            to[row][column] = from[column][row];
    }
}

static void block_encrypt(Schedule *schedule, uint8_t *block)
{
    State state;

    transpose(state, (void *)block);
    add_round_key(state, schedule->keys[0]);
    for (unsigned round = 1; round <= schedule->rounds; round++) {
        byte_sub(schedule, state);
        shift_row(state, 1);
        if (round < schedule->rounds)
            mix_column(schedule, state, false);
        add_round_key(state, schedule->keys[round]);
    }
    transpose((void *)block, state);
}

static void block_decrypt(Schedule *schedule, uint8_t *block)
{
    State state;

    transpose(state, (void *)block);
    for (unsigned round = schedule->rounds; round > 0; round--) {
        add_round_key(state, schedule->keys[round]);
        if (round < schedule->rounds)
            mix_column(schedule, state, true);
        shift_row(state, 3);
        inverse_byte_sub(schedule, state);
    }
    add_round_key(state, schedule->keys[0]);
    transpose((void *)block, state);
}

#include "block/modes.h"

#ifdef IN_CHUNK
Status guest_prepare(Context *context, const Parameters *parameters)
{
    MemHandle chunk = MemHandleNew(sizeof tables);

    (void)context;
    if (!chunk)
        return STATUS_OUT_OF_MEMORY;
    MemMove(MemHandleLock(chunk), &tables, sizeof tables);
    MemHandleUnlock(chunk);
    SysLibTblEntry(parameters->library)->globals = chunk;
    return STATUS_OK;
}

Status guest_release(Context *context, const Parameters *parameters)
{
    SysLibTblEntryType *entry = SysLibTblEntry(parameters->library);

    (void)context;
    MemHandleFree(entry->globals);
    entry->globals = NULL;
    return STATUS_OK;
}
#endif
