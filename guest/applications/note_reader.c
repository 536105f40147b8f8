/* For the tests: draws the note that another database holds, and waits to be stopped.
 * A note that starts with '!' makes it write to that database directly, which is forbidden. */
#include <palmos.h>

enum { NO_NOTE = 1, FIRST_ROW = 20, SECOND_ROW = 32 };

uint32_t PilotMain(__attribute__((unused)) uint16_t command, __attribute__((unused)) void *parameters,
                   __attribute__((unused)) uint16_t flags)
{
    const uint32_t note_code = FOUR_CC('N', 'o', 't', 'e');
    DmOpenRef database = DmOpenDatabaseByTypeCreator(note_code, note_code, dmModeReadOnly);
    if (!database)
        return NO_NOTE;
    MemHandle handle = DmGet1Resource(note_code, 0);
    volatile char *note = MemHandleLock(handle);

    char digits[12];
    StrIToA(digits, MemHandleSize(handle));
    WinDrawChars(digits, StrLen(digits), 0, FIRST_ROW);
    WinDrawChars(" bytes", 6, 20, FIRST_ROW);
    if (note[0] == '!')
        note[0] = '?';
    WinDrawChars((const char *)note, MemHandleSize(handle), 0, SECOND_ROW);

    EventType event;
    do {
        EvtGetEvent(&event, -1);
    } while (SysHandleEvent(&event) || event.type != appStopEvent);
    MemHandleUnlock(handle);
    return DmCloseDatabase(database);
}
