/* Storage is write-protected and moves no addresses, so a library with globals or tables of
 * pointers runs from a copy in the dynamic heap. The system frees it when the application exits. */
#include <palmos.h>

enum { memErrNotEnoughSpace = 0x0102 };

/* Written by library.S. Offsets count from the entry point. */
typedef struct {
    uint32_t link_address, contents_bytes, memory_bytes, dispatch_offset;
    uint32_t alignment_slack, constructors_offset, constructors_end;
} Layout;

Err relocate(const uint8_t *stored, const Layout *layout, SysLibTblEntryType *entry)
{
    uint8_t *copy = MemPtrNew(layout->memory_bytes + layout->alignment_slack);
    if (!copy)
        return memErrNotEnoughSpace;
    copy += -(uintptr_t)copy & layout->alignment_slack;
    MemSet(copy, layout->memory_bytes, 0);
    MemMove(copy, stored, layout->contents_bytes);

    /* The builder appends the distance to each address from the one before, and a zero. Where that
     * does not fit a word, an odd word covers part of the way. */
    uint8_t *site = copy;
    for (const uint16_t *step = (const uint16_t *)(stored + layout->contents_bytes); *step; step++) {
        site += (uint32_t)(*step & 0xFFFE);
        if (!(*step & 1))
            *(uintptr_t *)site += (uintptr_t)copy - layout->link_address;
    }
    entry->dispatch = (const int16_t *)(copy + layout->dispatch_offset);
    entry->globals = copy;

    for (uint32_t offset = layout->constructors_offset; offset < layout->constructors_end; offset += 4)
        (*(void (**)(void))(copy + offset))();
    return 0;
}
