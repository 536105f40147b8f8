/* The entry point of a Palm OS application without globals. */
#include <palmos.h>

uint32_t PilotMain(uint16_t command, void *parameters, uint16_t flags);

__attribute__((section(".text.entry"))) uint32_t _start(void)
{
    SysAppInfoType *info;
    void *previous_globals, *globals;

    Err error = SysAppStartup(&info, &previous_globals, &globals);
    if (error)
        return error;
    uint32_t result = PilotMain(info->command, info->parameters, info->flags);
    SysAppExit(info, previous_globals, globals);
    return result;
}
