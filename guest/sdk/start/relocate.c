/* Storage is write-protected and moves no addresses, so a library with globals or tables of
 * pointers runs from a copy in the dynamic heap. The system frees it when the application exits. */
#include <palmos.h>

enum { memErrNotEnoughSpace = 0x0102 };

/* Written by library.S. Offsets count from the entry point. */
typedef struct {
    uint32_t link_address, contents_bytes, memory_bytes, dispatch_offset;
} Layout;

Err relocate(const uint8_t *stored, const Layout *layout, SysLibTblEntryType *entry)
{
    uint8_t *copy = MemPtrNew(layout->memory_bytes);
    if (!copy)
        return memErrNotEnoughSpace;
    MemSet(copy, layout->memory_bytes, 0);
    MemMove(copy, stored, layout->contents_bytes);

    /* The builder appends the offset of every address, and a zero. */
    for (const uint16_t *site = (const uint16_t *)(stored + layout->contents_bytes); *site; site++)
        *(uintptr_t *)(copy + *site) += (uintptr_t)copy - layout->link_address;
    entry->dispatch = (const int16_t *)(copy + layout->dispatch_offset);
    entry->globals = copy;
    return 0;
}
