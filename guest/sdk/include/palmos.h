/* Palm OS 3.x system calls, for either size of int. Trap numbers are those of the SDK's CoreTraps.h.
 *
 * Each call pushes its own arguments, because GCC's convention differs from Palm's: a byte belongs
 * in the high half of its word, and without -mshort GCC would push a long for every word. */
#ifndef PALMOS_H
#define PALMOS_H

#include "bits.h"
#include <stddef.h>

typedef uint16_t Err;
typedef struct OpaqueHandle *MemHandle;
typedef struct OpaqueDatabase *DmOpenRef;

typedef struct {
    const int16_t *dispatch;
    void *globals;
    uint32_t database;
    MemHandle code;
} SysLibTblEntryType;

/* The start of the system's record of a running application. */
typedef struct {
    uint16_t command;
    void *parameters;
    uint16_t flags;
} SysAppInfoType;

typedef struct {
    uint16_t type;
    uint16_t details[11];
} EventType;

typedef struct {
    int16_t x, y, width, height;
} RectangleType;

enum { dmModeReadOnly = 1, penDownEvent = 1, appStopEvent = 22 };

#define FOUR_CC(a, b, c, d) ((uint32_t)(a) << 24 | (uint32_t)(b) << 16 | (uint32_t)(c) << 8 | (d))

/* Calls `trap` with arguments pushed last to first, and yields the result in D0 or A0. Operands
 * are registers or constants: one on the stack would move under the pushes. */
#define PUSH_W(n) "move.w %" #n ",-(%%sp)\n\t"
#define PUSH_L(n) "move.l %" #n ",-(%%sp)\n\t"
#define ARG(value) "ri"(value)
#define SYSTEM_CALL(result, trap, pushes, bytes, ...)                                        \
    ({                                                                                       \
        register uint32_t d0 __asm__("d0");                                                  \
        register void *a0 __asm__("a0");                                                     \
        __asm__ volatile(pushes "trap #15\n\t.word " #trap "\n\t"                            \
                                ".if " #bytes " > 8\n\tlea " #bytes "(%%sp),%%sp\n\t"        \
                                ".elseif " #bytes "\n\taddq.l #" #bytes ",%%sp\n\t.endif"    \
                         : "=d"(d0), "=a"(a0)                                                \
                         : __VA_ARGS__                                                       \
                         : "d1", "d2", "a1", "cc", "memory");                                \
        result;                                                                              \
    })
#define CALL_0(result, trap) SYSTEM_CALL(result, trap, "", 0, )
#define CALL_W(result, trap, a) SYSTEM_CALL(result, trap, PUSH_W(2), 2, ARG(a))
#define CALL_L(result, trap, a) SYSTEM_CALL(result, trap, PUSH_L(2), 4, ARG(a))
#define CALL_LW(result, trap, a, b) SYSTEM_CALL(result, trap, PUSH_W(3) PUSH_L(2), 6, ARG(a), ARG(b))
#define CALL_LL(result, trap, a, b) SYSTEM_CALL(result, trap, PUSH_L(3) PUSH_L(2), 8, ARG(a), ARG(b))
#define CALL_LLW(result, trap, a, b, c) \
    SYSTEM_CALL(result, trap, PUSH_W(4) PUSH_L(3) PUSH_L(2), 10, ARG(a), ARG(b), ARG(c))
#define CALL_LLL(result, trap, a, b, c) \
    SYSTEM_CALL(result, trap, PUSH_L(4) PUSH_L(3) PUSH_L(2), 12, ARG(a), ARG(b), ARG(c))

/* Time and events */
INLINE uint32_t TimGetTicks(void) { return CALL_0(d0, 0xA0F7); }
INLINE uint16_t SysTicksPerSecond(void) { return CALL_0(d0, 0xA2E9); }
INLINE uint16_t SysSetAutoOffTime(uint16_t seconds) { return CALL_W(d0, 0xA0C0, seconds); }
INLINE void EvtGetEvent(EventType *event, int32_t timeout) { CALL_LL((void)0, 0xA11D, event, timeout); }
INLINE uint8_t SysHandleEvent(EventType *event) { return CALL_L(d0, 0xA0A9, event); }

/* Applications */
INLINE Err SysAppStartup(SysAppInfoType **info, void **previous_globals, void **globals)
{
    return CALL_LLL(d0, 0xA08F, info, previous_globals, globals);
}
INLINE Err SysAppExit(SysAppInfoType *info, void *previous_globals, void *globals)
{
    return CALL_LLL(d0, 0xA090, info, previous_globals, globals);
}
INLINE Err SysCurAppDatabase(uint16_t *card, uint32_t *id) { return CALL_LL(d0, 0xA0AC, card, id); }

/* Libraries */
INLINE Err SysLibInstall(const void *entry, uint16_t *library) { return CALL_LL(d0, 0xA0B7, entry, library); }
INLINE Err SysLibLoad(uint32_t type, uint32_t creator, uint16_t *library)
{
    return CALL_LLL(d0, 0xA2AC, type, creator, library);
}
INLINE Err SysLibFind(const char *name, uint16_t *library) { return CALL_LL(d0, 0xA0BA, name, library); }
INLINE Err SysLibRemove(uint16_t library) { return CALL_W(d0, 0xA0B8, library); }
INLINE SysLibTblEntryType *SysLibTblEntry(uint16_t library) { return (SysLibTblEntryType *)CALL_W(a0, 0xA0B9, library); }

/* Memory */
INLINE void *MemPtrNew(uint32_t size) { return CALL_L(a0, 0xA013, size); }
INLINE Err MemPtrFree(void *chunk) { return CALL_L(d0, 0xA012, chunk); }
INLINE Err MemPtrSetOwner(void *chunk, uint16_t owner) { return CALL_LW(d0, 0xA01B, chunk, owner); }
INLINE Err MemPtrUnlock(const void *chunk) { return CALL_L(d0, 0xA035, chunk); }
INLINE MemHandle MemHandleNew(uint32_t size) { return (MemHandle)CALL_L(a0, 0xA01E, size); }
INLINE Err MemHandleFree(MemHandle handle) { return CALL_L(d0, 0xA02B, handle); }
INLINE void *MemHandleLock(MemHandle handle) { return CALL_L(a0, 0xA021, handle); }
INLINE Err MemHandleUnlock(MemHandle handle) { return CALL_L(d0, 0xA022, handle); }
INLINE uint32_t MemHandleSize(MemHandle handle) { return CALL_L(d0, 0xA02D, handle); }
INLINE Err MemHandleResize(MemHandle handle, uint32_t size) { return CALL_LL(d0, 0xA033, handle, size); }
INLINE Err MemMove(void *to, const void *from, uint32_t count) { return CALL_LLL(d0, 0xA026, to, from, count); }
INLINE Err MemSet(void *to, uint32_t count, uint8_t value)
{
    uint16_t high = (uint16_t)value << 8;
    return CALL_LLW(d0, 0xA027, to, count, high);
}
INLINE Err MemHeapFreeBytes(uint16_t heap, uint32_t *free_bytes, uint32_t *largest)
{
    return SYSTEM_CALL(d0, 0xA00B, PUSH_L(4) PUSH_L(3) PUSH_W(2), 10, ARG(heap), ARG(free_bytes), ARG(largest));
}

/* Databases and resources */
INLINE DmOpenRef DmOpenDatabase(uint16_t card, uint32_t id, uint16_t mode)
{
    return (DmOpenRef)SYSTEM_CALL(a0, 0xA049, PUSH_W(4) PUSH_L(3) PUSH_W(2), 8, ARG(card), ARG(id), ARG(mode));
}
INLINE DmOpenRef DmOpenDatabaseByTypeCreator(uint32_t type, uint32_t creator, uint16_t mode)
{
    return (DmOpenRef)CALL_LLW(a0, 0xA075, type, creator, mode);
}
INLINE Err DmCloseDatabase(DmOpenRef database) { return CALL_L(d0, 0xA04A, database); }
INLINE MemHandle DmGetResource(uint32_t type, uint16_t id) { return (MemHandle)CALL_LW(a0, 0xA05F, type, id); }
INLINE MemHandle DmGet1Resource(uint32_t type, uint16_t id) { return (MemHandle)CALL_LW(a0, 0xA060, type, id); }
INLINE Err DmReleaseResource(MemHandle resource) { return CALL_L(d0, 0xA061, resource); }

/* Text */
INLINE uint16_t StrLen(const char *text) { return CALL_L(d0, 0xA0C7, text); }
INLINE char *StrIToA(char *text, int32_t value) { return (char *)CALL_LL(a0, 0xA0C9, text, value); }
INLINE void WinEraseRectangle(const RectangleType *area, uint16_t corner) { CALL_LW((void)0, 0xA219, area, corner); }
INLINE void WinDrawChars(const char *text, uint16_t length, int16_t x, int16_t y)
{
    SYSTEM_CALL((void)0, 0xA220, PUSH_W(5) PUSH_W(4) PUSH_W(3) PUSH_L(2), 10, ARG(text), ARG(length), ARG(x), ARG(y));
}

/* Keys. A key event's character and modifiers lie at these places of its details. */
enum { KEY_CHARACTER = 3, KEY_MODIFIERS = 5 };
enum { nilEvent = 0, keyDownEvent = 4, commandKeyMask = 8, pageUpChr = 11, pageDownChr = 12, vchrLaunch = 0x108 };

/* Features and power */
INLINE Err FtrGet(uint32_t creator, uint16_t number, uint32_t *value)
{
    return SYSTEM_CALL(d0, 0xA27B, PUSH_L(4) PUSH_W(3) PUSH_L(2), 10, ARG(creator), ARG(number), ARG(value));
}
INLINE Err SysTaskDelay(int32_t ticks) { return CALL_L(d0, 0xA0A0, ticks); }
INLINE Err EvtResetAutoOffTimer(void) { return CALL_0(d0, 0xA130); }
/* Its two flags, "until reset" and "emergency", are false. */
INLINE Err HwrDisplaySleep(void) { return CALL_L(d0, 0xA245, 0); }
INLINE Err HwrDisplayWake(void) { return CALL_0(d0, 0xA250); }

/* What the C library needs */
INLINE uint32_t TimGetSeconds(void) { return CALL_0(d0, 0xA0F5); }
INLINE uint32_t MemPtrSize(void *chunk) { return CALL_L(d0, 0xA016, chunk); }
INLINE uint8_t SysGetStackInfo(void **first, void **last) { return CALL_LL(d0, 0xA33D, first, last); }
/* HostControl takes a selector before its arguments. HostFWrite's items are single bytes here. */
INLINE void *HostLogFile(void) { return CALL_W(a0, 0xA344, 0x0700); }
INLINE void HostFWrite(const void *bytes, uint32_t count, void *file)
{
    SYSTEM_CALL((void)0, 0xA344, PUSH_L(4) PUSH_L(3) "pea 1.w\n\t" PUSH_L(2) "move.w #0x0314,-(%%sp)\n\t", 18, ARG(bytes),
                ARG(count), ARG(file));
}

#endif
