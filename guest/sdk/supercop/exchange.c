/* Carries out the host's orders for a folder: see exchange.h. */
#include "exchange.h"

#include <guest.h>
#include <palmos.h>

/* In D1 of a TRAP #13, apart from the driver's numbers. */
enum { HOST_ORDER = 0x100, HOST_RANDOM };
enum Order { LEAVE, CALL, RESERVE };

static struct {
    uint32_t order;
    uint32_t function;
    int32_t status;
    void *chunk; /* RESERVE replaces it with one of `size` bytes */
    uint32_t size;
    FolderOperand operands[6];
} exchange;

static inline void ask_host(uint32_t request, void *address, uint32_t count)
{
    register uint32_t d0 __asm__("d0") = count;
    register uint32_t d1 __asm__("d1") = request;
    register void *a0 __asm__("a0") = address;

    __asm__ volatile("trap #13" : : "d"(d0), "d"(d1), "a"(a0) : "memory");
}

void folder_random(uint8_t *bytes, uint32_t count)
{
    ask_host(HOST_RANDOM, bytes, count);
}

Status guest_operate(__attribute__((unused)) Context *context, __attribute__((unused)) const Parameters *parameters)
{
    exchange.status = folder_call(exchange.function, exchange.operands);
    return STATUS_OK;
}

Status guest_prepare(Context *context, const Parameters *parameters)
{
    for (;;) {
        ask_host(HOST_ORDER, &exchange, 0);
        if (exchange.order == LEAVE)
            return STATUS_OK;
        if (exchange.order == CALL) {
            guest_operate(context, parameters);
            continue;
        }
        if (exchange.chunk)
            MemPtrFree(exchange.chunk);
        exchange.chunk = MemPtrNew(exchange.size);
        if (!exchange.chunk)
            return STATUS_OUT_OF_MEMORY;
    }
}
