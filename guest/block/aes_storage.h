/* Which tables aes.c has, and where it keeps them. Wong et al. make each a resource of the
 * library's database, locked for the length of a call (section 5.1). With STATIC_TABLES they are
 * constants beside the code. */
#ifndef AES_STORAGE_H
#define AES_STORAGE_H

#include "block/aes_tables.h"
#include <resource.h>

/* The resource number of each group's first table. Adding INVERSE gives decryption's. */
enum { SBOX = 1, ROUND = 2, LAST_ROUND = 6, INVERSE = 9, INVERSE_KEY = 19, TABLE_LIMIT = 23 };

#define LAST_ROUND_ENTRY(x, s, row) [x] = (uint32_t)s << (24 - 8 * row),
#define INVERSE_LAST_ROUND_ENTRY(x, s, row) [s] = (uint32_t)x << (24 - 8 * row),
#define INVERSE_KEY_ENTRY(x, s, row) [x] = UNMIXED(x, row),

/* Expands to f(resource number, element type, initialiser, row) for each table of this build. */
#define EACH_TABLE(f)                                                     \
    f(1, uint8_t, SBOX_ENTRY, 0)                                          \
    GROUP(ROUND_TABLES, f, ROUND_ENTRY, 2, 3, 4, 5)                       \
    GROUP(LAST_ROUND_TABLES, f, LAST_ROUND_ENTRY, 6, 7, 8, 9)             \
    f(10, uint8_t, INVERSE_SBOX_ENTRY, 0)                                 \
    GROUP(ROUND_TABLES, f, INVERSE_ROUND_ENTRY, 11, 12, 13, 14)           \
    GROUP(LAST_ROUND_TABLES, f, INVERSE_LAST_ROUND_ENTRY, 15, 16, 17, 18) \
    GROUP(INVERSE_KEY_TABLES, f, INVERSE_KEY_ENTRY, 19, 20, 21, 22)

#define GROUP(count, ...) GROUP_OF(count, __VA_ARGS__)
#define GROUP_OF(count, ...) GROUP_OF_##count(__VA_ARGS__)
#define GROUP_OF_0(...)
#define GROUP_OF_1(f, entry, a, ...) f(a, uint32_t, entry, 0)
#define GROUP_OF_4(f, entry, a, b, c, d) \
    f(a, uint32_t, entry, 0) f(b, uint32_t, entry, 1) f(c, uint32_t, entry, 2) f(d, uint32_t, entry, 3)

#ifdef STATIC_TABLES

#define DEFINE_TABLE(id, type, entry, row) static const type table_##id[256] = {AES_SBOX(entry, row)};
#define MATCH_TABLE(id, ...) wanted == id ? (const void *)table_##id :
EACH_TABLE(DEFINE_TABLE)

typedef struct {
} Tables;

/* `wanted` is a constant, so this is one too. */
INLINE const void *table_address(const Tables *tables, unsigned wanted)
{
    (void)tables;
    return EACH_TABLE(MATCH_TABLE) NULL;
}

#define open_tables(tables, parameters) ((void)(tables), (void)(parameters), STATUS_OK)
#define lock_tables(tables, first, count) ((void)(first))
#define unlock_tables(tables, first, count) ((void)(first))
#define close_tables(tables) ((void)(tables))

#else

#define DEFINE_TABLE(id, type, entry, row) IN_RESOURCE(id) static const type table_##id[256] = {AES_SBOX(entry, row)};
#define FIND_TABLE(id, ...) && (tables->handle[id] = table_resource(id))
EACH_TABLE(DEFINE_TABLE)

typedef struct {
    const void *address[TABLE_LIMIT]; /* valid while locked */
    MemHandle handle[TABLE_LIMIT];
    DmOpenRef database;
} Tables;

#define table_address(tables, id) (tables)->address[id]

static Status open_tables(Tables *tables, const Parameters *parameters)
{
    tables->database = open_own_database(parameters);
    return tables->database EACH_TABLE(FIND_TABLE) ? STATUS_OK : STATUS_FAILED;
}

static void lock_tables(Tables *tables, unsigned first, unsigned count)
{
    for (unsigned id = first; id < first + count; id++)
        tables->address[id] = MemHandleLock(tables->handle[id]);
}

static void unlock_tables(Tables *tables, unsigned first, unsigned count)
{
    for (unsigned id = first; id < first + count; id++)
        MemHandleUnlock(tables->handle[id]);
}

static void close_tables(Tables *tables)
{
    for (unsigned id = 0; id < TABLE_LIMIT; id++) {
        if (tables->handle[id])
            DmReleaseResource(tables->handle[id]);
    }
    DmCloseDatabase(tables->database);
}

#endif
#endif
