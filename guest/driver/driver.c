/* The benchmark driver: the timing loop of Wong, Ho Fuentes and Chan (section 3), over a script.
 *
 * Under bench-runner the script is the launch's parameter block, and the driver reports to the host
 * as it goes. Launched by hand it runs the script in its resource 'Scrp' 0, and draws the ticks. */
#include <palmos.h>
#include <stdbool.h>

#include "linkage.h"

enum { LINE_HEIGHT = 12, TOP_LINE = 20 };

typedef struct {
    Script *script;
    Step *section[SECTIONS + 1];
    Library library;
    uint32_t hosted;
    uint32_t ticks; /* of all samples */
} Driver;

uint32_t invoke(const Step *step, uint32_t hosted);

INLINE uint32_t failure(enum Failure what, Err error)
{
    return (uint32_t)what << 16 | error;
}

INLINE void tell_host(const Driver *driver, uint32_t event, const void *value)
{
    register const void *d0 __asm__("d0") = value;
    register uint32_t d1 __asm__("d1") = event;

    if (driver->hosted)
        __asm__ volatile("trap #13" : : "d"(d0), "d"(d1) : "memory");
}

static void store(const Step *step)
{
    uint16_t *to = (uint16_t *)((uintptr_t)step->arguments[0] << 16 | step->arguments[1]);

    for (uint16_t word = 2; word < step->words; word++)
        *to++ = step->arguments[word];
}

static Err call_on_pieces(const Driver *driver, Step *step)
{
    uint16_t piece = driver->script->piece_bytes;

    for (uint32_t left = driver->script->message_bytes; left > 0; left -= piece) {
        if (left < piece)
            piece = left;
        step->arguments[step->length_word] = piece;
        Err error = invoke(step, driver->hosted) & step->status_mask;
        if (error)
            return error;
    }
    return 0;
}

static Err run_section(const Driver *driver, enum Section section)
{
    Step *end = driver->section[section + 1];
    Err error = 0;

    for (Step *step = driver->section[section]; step < end && !error; step++) {
        if (step->action == CALL)
            error = invoke(step, driver->hosted) & step->status_mask;
        else if (step->action == CALL_ON_PIECES)
            error = call_on_pieces(driver, step);
        else
            store(step);
    }
    return error;
}

static Err run_sample(Driver *driver)
{
    tell_host(driver, HOST_SAMPLE, NULL);
    Err error = run_section(driver, BEFORE_SAMPLE);
    if (error)
        return error;

    tell_host(driver, HOST_TIMER, NULL);
    uint32_t start = TimGetTicks();
    for (uint32_t calls = driver->script->calls; calls > 0 && !error; calls--)
        error = run_section(driver, TIMED);
    tell_host(driver, HOST_TIMER, NULL);
    driver->ticks += TimGetTicks() - start;

    return error ? error : run_section(driver, AFTER_SAMPLE);
}

static bool allocate_buffers(Script *script)
{
    for (Buffer *buffer = script->buffers; buffer < script->buffers + script->buffer_count; buffer++) {
        if (buffer->offset) {
            buffer->address = (uint8_t *)script + buffer->offset;
        } else {
            buffer->address = MemPtrNew(buffer->size);
            if (!buffer->address)
                return false;
            MemSet(buffer->address, buffer->size, 0);
        }
    }
    return true;
}

static void link_steps(Driver *driver)
{
    Script *script = driver->script;
    Step *steps = (Step *)(script->buffers + script->buffer_count);

    for (int section = 0; section <= SECTIONS; section++)
        driver->section[section] = steps + script->section_start[section];
    for (Step *step = steps; step < driver->section[SECTIONS]; step++) {
        if (step->action != STORE)
            library_route(&driver->library, script, step);
    }

    const Fixup *fixup = (const Fixup *)driver->section[SECTIONS];
    for (uint16_t count = script->fixup_count; count > 0; count--, fixup++) {
        void *site = (uint8_t *)script + fixup->offset;
        if (fixup->buffer == FIXUP_LIBRARY)
            *(uint16_t *)site = driver->library.reference;
        else
            *(uintptr_t *)site += (uintptr_t)script->buffers[fixup->buffer].address;
    }
}

/* The system frees the buffers when the application exits. */
static uint32_t run_script(Driver *driver)
{
    Script *script = driver->script;

    if (script->version != SCRIPT_VERSION)
        return failure(BAD_SCRIPT, 0);
    if (!allocate_buffers(script))
        return failure(NO_MEMORY, 0);
    Err error = library_load(&driver->library, script);
    if (error)
        return failure(NO_LIBRARY, error);
    if (script->linkage != LINK_GLIB)
        tell_host(driver, HOST_LOADED, SysLibTblEntry(driver->library.reference)->globals);
    link_steps(driver);
    tell_host(driver, HOST_READY, script);

    error = run_section(driver, OPEN);
    for (uint32_t samples = script->samples; samples > 0 && !error; samples--)
        error = run_sample(driver);
    if (!error)
        error = run_section(driver, CLOSE);
    library_unload(&driver->library, script);
    return error ? failure(CALL_FAILED, error) : 0;
}

static Script *script_from_resource(void)
{
    MemHandle resource = DmGet1Resource(FOUR_CC('S', 'c', 'r', 'p'), 0);
    if (!resource)
        return NULL;

    uint32_t size = MemHandleSize(resource);
    Script *script = MemPtrNew(size);
    if (script) {
        MemMove(script, MemHandleLock(resource), size);
        MemHandleUnlock(resource);
    }
    DmReleaseResource(resource);
    return script;
}

static void draw_number(int line, const char *label, uint32_t number)
{
    char digits[12];

    StrIToA(digits, number);
    WinDrawChars(label, StrLen(label), 4, TOP_LINE + line * LINE_HEIGHT);
    WinDrawChars(digits, StrLen(digits), 60, TOP_LINE + line * LINE_HEIGHT);
}

static uint32_t run_by_hand(Driver *driver)
{
    Script *script = driver->script = script_from_resource();
    static const RectangleType screen = {0, 0, 160, 160};
    EventType event;

    if (!script)
        return failure(BAD_SCRIPT, 0);
    WinEraseRectangle(&screen, 0);
    WinDrawChars(script->title, StrLen(script->title), 4, TOP_LINE);
    draw_number(1, "Bytes: ", script->message_bytes);
    draw_number(2, "Calls: ", script->calls * script->samples);

    uint16_t auto_off = SysSetAutoOffTime(0);
    uint32_t result = run_script(driver);
    SysSetAutoOffTime(auto_off);
    draw_number(3, result ? "Failure: " : "Ticks: ", result ? result : driver->ticks);

    do {
        EvtGetEvent(&event, -1);
        SysHandleEvent(&event);
    } while (event.type != appStopEvent);
    return result;
}

uint32_t PilotMain(uint16_t command, void *parameters, __attribute__((unused)) uint16_t flags)
{
    Driver driver = {.script = parameters, .hosted = parameters != NULL};

    /* The system also launches applications to tell them of a reset, a search and so on. */
    if (command != 0)
        return 0;
    return driver.hosted ? run_script(&driver) : run_by_hand(&driver);
}
