/* The three ways to reach a library. */
#ifndef LINKAGE_H
#define LINKAGE_H

#include <palmos.h>

#include "script.h"

/* What prc-tools calls a LibRef. */
typedef struct {
    const int16_t *jump_table;
    void *globals;
    DmOpenRef database;
    const void *clean_up;
    MemHandle code;
    uint32_t creator;
    uint16_t users;
} GLib;

typedef struct {
    uint16_t reference;
    GLib glib;
} Library;

Err library_load(Library *library, const Script *script);
void library_unload(Library *library, const Script *script);

/* Fills in the step's route and target. */
void library_route(const Library *library, const Script *script, Step *step);

#endif
