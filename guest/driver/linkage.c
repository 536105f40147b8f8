#include "linkage.h"

enum { sysErrLibNotFound = 0x050A, SYSTEM_ROUTE_BYTES = 6 };

extern const uint8_t _start[], system_routes[], direct_route[], glib_route[];

/* The library's code follows the driver's in one resource. It is installed all the same, so that
 * it has a table entry and finds its resources, but it is called without a trap. */
static Err load_bundled(Library *library, const Script *script)
{
    uint16_t card;
    Err error = SysLibInstall(_start + script->bundle_offset, &library->reference);

    return error ? error : SysCurAppDatabase(&card, &SysLibTblEntry(library->reference)->database);
}

/* Calls a GLib's entry or clean-up function under Palm's convention, which does not keep D2. */
static void call_glib(const void *function, GLib *glib)
{
    __asm__ volatile("pea %c2(%1)\n\tmove.l %1,-(%%sp)\n\tclr.w -(%%sp)\n\tjsr (%0)\n\tlea 10(%%sp),%%sp"
                     :
                     : "a"(function), "a"(glib), "i"(offsetof(GLib, clean_up))
                     : "d0", "d1", "d2", "a0", "a1", "cc", "memory");
}

/* As the client stub of prc-tools 0.5.0 does, for a library that nobody else has open. */
static Err load_glib(GLib *glib, const Script *script)
{
    glib->database = DmOpenDatabaseByTypeCreator(script->type, script->creator, dmModeReadOnly);
    if (!glib->database)
        return sysErrLibNotFound;
    glib->code = DmGet1Resource(FOUR_CC('G', 'L', 'i', 'b'), 0);
    if (!glib->code) {
        DmCloseDatabase(glib->database);
        return sysErrLibNotFound;
    }
    glib->creator = script->creator;
    glib->users = 1;
    call_glib(MemHandleLock(glib->code), glib);
    return 0;
}

Err library_load(Library *library, const Script *script)
{
    switch (script->linkage) {
    case LINK_BUNDLED:
        return load_bundled(library, script);
    case LINK_GLIB:
        return load_glib(&library->glib, script);
    default:
        return SysLibLoad(script->type, script->creator, &library->reference);
    }
}

void library_unload(Library *library, const Script *script)
{
    GLib *glib = &library->glib;

    if (script->linkage != LINK_GLIB) {
        if (script->linkage == LINK_BUNDLED)
            SysLibTblEntry(library->reference)->database = 0;
        SysLibRemove(library->reference);
        return;
    }
    if (glib->clean_up)
        call_glib(glib->clean_up, glib);
    MemHandleUnlock(glib->code);
    DmReleaseResource(glib->code);
    DmCloseDatabase(glib->database);
}

void library_route(const Library *library, const Script *script, Step *step)
{
    if (script->linkage == LINK_BUNDLED) {
        const int16_t *table = SysLibTblEntry(library->reference)->dispatch;
        step->route = direct_route;
        step->target = (const uint8_t *)table + table[step->function];
    } else if (script->linkage == LINK_GLIB) {
        step->route = glib_route;
        step->target = &library->glib;
    } else {
        step->route = system_routes + SYSTEM_ROUTE_BYTES * step->function;
    }
}
