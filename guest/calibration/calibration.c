/* For a real Palm: times three loops with the display on and off, and draws their ticks beside
 * the emulator's. Nothing that it does before the last loop ends depends on the predicted ticks. */
#include <palmos.h>

enum { BUS, SHIFT, MULTIPLY, LOOPS };
enum { DISPLAY_ON, DISPLAY_OFF, STATES };
enum { NO_PREDICTION = 1, OTHER_PROCESSOR = 2 };

enum { TOP = 2, LINE_HEIGHT = 12, LEFT = 2, INDENT = 10, MEASURED = 66, PREDICTED = 114 };

typedef uint16_t Ticks[STATES][LOOPS];

/* The resource 'Pred' 0, which `export --calibration` writes. */
typedef struct {
    Ticks ticks;
    char title[];
} Prediction;

void bus_loop(void), shift_loop(void), multiply_loop(void);

static void draw(int line, int x, const char *text)
{
    WinDrawChars(text, StrLen(text), x, TOP + line * LINE_HEIGHT);
}

static void draw_number(int line, int x, uint16_t number)
{
    char text[12] = " ";

    StrIToA(text + 1, number);
    draw(line, x, text);
}

static void clear_screen(void)
{
    static const RectangleType screen = {0, 0, 160, 160};

    WinEraseRectangle(&screen, 0);
}

/* Later systems lack the calls that switch the display. */
static int is_dragonball_ez(void)
{
    enum { PROCESSOR_FEATURE = 2, EZ = 2 };
    uint32_t processor;

    return !FtrGet(FOUR_CC('p', 's', 'y', 's'), PROCESSOR_FEATURE, &processor) && processor >> 16 == EZ;
}

/* Starts on the edge of a tick, so that the count is rounded at one end only. */
static uint16_t ticks_of(void (*loop)(void))
{
    uint32_t before = TimGetTicks(), start;

    while ((start = TimGetTicks()) == before)
        continue;
    loop();
    return TimGetTicks() - start;
}

static void time_loops(uint16_t ticks[LOOPS])
{
    ticks[BUS] = ticks_of(bus_loop);
    ticks[SHIFT] = ticks_of(shift_loop);
    ticks[MULTIPLY] = ticks_of(multiply_loop);
}

static void measure(Ticks ticks)
{
    uint16_t auto_off = SysSetAutoOffTime(0);

    /* Palm OS samples the pen on every tick until the tap that launched us is over. */
    SysTaskDelay(SysTicksPerSecond());
    time_loops(ticks[DISPLAY_ON]);
    /* Stopping the controller alone would leave the bias on the panel, which harms it (12.1.3). */
    HwrDisplaySleep();
    time_loops(ticks[DISPLAY_OFF]);
    HwrDisplayWake();

    EvtResetAutoOffTimer();
    SysSetAutoOffTime(auto_off);
}

static void draw_notice(void)
{
    draw(2, LEFT, "Timing, for about 35 seconds.");
    draw(3, LEFT, "The screen goes blank half way.");
    draw(4, LEFT, "Please touch nothing.");
}

static void draw_results(Ticks measured, const Prediction *prediction)
{
    static const char states[STATES][12] = {"Display on", "Display off"};
    static const char loops[LOOPS][10] = {"MOVEM", "Shift", "Multiply"};
    int line = 2;

    draw(line, LEFT, "Ticks");
    draw(line, MEASURED, " Measured");
    draw(line++, PREDICTED, " Predicted");
    for (int state = 0; state < STATES; state++) {
        draw(line++, LEFT, states[state]);
        for (int loop = 0; loop < LOOPS; loop++, line++) {
            draw(line, INDENT, loops[loop]);
            draw_number(line, MEASURED, measured[state][loop]);
            draw_number(line, PREDICTED, prediction->ticks[state][loop]);
        }
    }
}

static int asks_to_leave(const EventType *event)
{
    uint16_t key = event->details[KEY_CHARACTER];

    return event->type == penDownEvent || (event->type == keyDownEvent && (key == pageUpChr || key == pageDownChr));
}

/* The system takes care of the power and application buttons. */
static void wait_for_dismissal(void)
{
    EventType event;

    /* Input that came during the timing must not wipe out the results. */
    do
        EvtGetEvent(&event, 0);
    while (event.type != nilEvent && event.type != appStopEvent);

    while (event.type != appStopEvent) {
        EvtGetEvent(&event, -1);
        if (!SysHandleEvent(&event) && asks_to_leave(&event)) {
            EventType launcher = {keyDownEvent, {[KEY_CHARACTER] = vchrLaunch, [KEY_MODIFIERS] = commandKeyMask}};
            SysHandleEvent(&launcher);
        }
    }
}

static uint32_t calibrate(const Prediction *prediction)
{
    Ticks measured;

    clear_screen();
    draw(0, LEFT, prediction->title);
    if (!is_dragonball_ez()) {
        draw(2, LEFT, "This needs a DragonBall EZ.");
        return OTHER_PROCESSOR;
    }
    draw_notice();
    measure(measured);

    clear_screen();
    draw(0, LEFT, prediction->title);
    draw_results(measured, prediction);
    draw(12, LEFT, "Tap to leave.");
    return 0;
}

uint32_t PilotMain(uint16_t command, __attribute__((unused)) void *parameters, __attribute__((unused)) uint16_t flags)
{
    /* The system also launches applications to tell them of a reset, a search and so on. */
    if (command != 0)
        return 0;
    MemHandle resource = DmGet1Resource(FOUR_CC('P', 'r', 'e', 'd'), 0);
    if (!resource)
        return NO_PREDICTION;

    uint32_t result = calibrate(MemHandleLock(resource));
    MemHandleUnlock(resource);
    DmReleaseResource(resource);
    wait_for_dismissal();
    return result;
}
