/* The heap is Palm OS's, so that an allocation takes the time that it would on a device. */
#include <palmos.h>
#include <stdlib.h>
#include <string.h>

#include "private.h"

/* Lies before a block from aligned_alloc, where any other has the system's own header. */
typedef struct {
    void *chunk;
    uintptr_t mark;
} Offset;

static Offset *offset_before(void *block)
{
    /* Hidden, or a 16-bit int would make GCC miscompile the negative offsets. */
    uintptr_t address = (uintptr_t)block - sizeof(Offset);
    __asm__("" : "+a"(address));
    return (Offset *)address;
}

static uintptr_t mark_of(void *block)
{
    return (uintptr_t)block ^ 0x0A1165ED;
}

static void *chunk_of(void *block)
{
    Offset *offset = offset_before(block);
    return offset->mark == mark_of(block) ? offset->chunk : block;
}

void *malloc(size_t size)
{
    /* Palm OS has no chunks of size 0. */
    void *chunk = MemPtrNew((uint32_t)(size ? size : 1));
    if (!chunk)
        SET_ERRNO(ENOMEM);
    return chunk;
}

void *calloc(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes)) {
        SET_ERRNO(ENOMEM);
        return NULL;
    }
    void *chunk = malloc(bytes);
    return chunk ? memset(chunk, 0, bytes) : NULL;
}

void free(void *block)
{
    if (!block)
        return;
    void *chunk = chunk_of(block);
    if (chunk != block)
        offset_before(block)->mark = 0;
    MemPtrFree(chunk);
}

void *realloc(void *block, size_t size)
{
    void *moved = malloc(size);
    if (moved && block) {
        void *chunk = chunk_of(block);
        uint32_t held = MemPtrSize(chunk) - ((uintptr_t)block - (uintptr_t)chunk);
        memcpy(moved, block, held < size ? held : size);
        free(block);
    }
    return moved;
}

int posix_memalign(void **result, size_t alignment, size_t size)
{
    if (alignment == 0 || (alignment & (alignment - 1)))
        return EINVAL;
    size_t bytes;
    if (__builtin_add_overflow(size, alignment + sizeof(Offset), &bytes))
        return ENOMEM;
    void *chunk = malloc(bytes);
    if (!chunk)
        return ENOMEM;

    uintptr_t spare = alignment - 1;
    void *block = (void *)(((uintptr_t)chunk + sizeof(Offset) + spare) & ~spare);
    *offset_before(block) = (Offset){chunk, mark_of(block)};
    *result = block;
    return 0;
}

void *aligned_alloc(size_t alignment, size_t size)
{
    void *block = NULL;
    int error = posix_memalign(&block, alignment, size);
    if (error)
        SET_ERRNO(error);
    return block;
}

void *memalign(size_t alignment, size_t size)
{
    return aligned_alloc(alignment, size);
}
