/* Tables kept as resources of the library's own database: see IN_RESOURCE in guest.h. */
#ifndef RESOURCE_H
#define RESOURCE_H

#include "guest.h"
#include "palmos.h"

/* Makes the resources visible until DmCloseDatabase. Null on failure. */
INLINE DmOpenRef open_own_database(const Parameters *parameters)
{
    return DmOpenDatabase(0, SysLibTblEntry(parameters->library)->database, dmModeReadOnly);
}

/* A handle for MemHandleLock, to be given back with DmReleaseResource. Null if there is none. */
INLINE MemHandle table_resource(uint16_t id)
{
    return DmGet1Resource(FOUR_CC('t', 'a', 'b', 'l'), id);
}

#endif
