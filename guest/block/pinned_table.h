/* A table too large to lie beside the code: a resource that stays locked while the library is open.
 * It is read where it is stored, and so takes nothing from the dynamic heap. */
#ifndef PINNED_TABLE_H
#define PINNED_TABLE_H

#include <resource.h>

typedef struct {
    DmOpenRef database;
    MemHandle handle;
    const uint32_t *words;
} PinnedTable;

static Status pin_table(PinnedTable *table, uint16_t id, const Parameters *parameters)
{
    table->database = open_own_database(parameters);
    if (!table->database || !(table->handle = table_resource(id)))
        return STATUS_FAILED;
    table->words = MemHandleLock(table->handle);
    return STATUS_OK;
}

static void unpin_table(const PinnedTable *table)
{
    MemHandleUnlock(table->handle);
    DmReleaseResource(table->handle);
    DmCloseDatabase(table->database);
}

#endif
