/* What C++ without exceptions needs, under the names of the Itanium ABI. */
#include <stdlib.h>

#include "private.h"

/* operator new and new[]. The plain forms must stay calls, since a guest may replace them. */
__attribute__((noipa)) void *_Znwj(size_t size)
{
    void *block = malloc(size);
    if (!block)
        abort();
    return block;
}

void *_Znaj(size_t size) { return _Znwj(size); }

/* With std::align_val_t */
void *_ZnwjSt11align_val_t(size_t size, size_t alignment)
{
    void *block = aligned_alloc(alignment, size);
    if (!block)
        abort();
    return block;
}

void *_ZnajSt11align_val_t(size_t size, size_t alignment) { return _ZnwjSt11align_val_t(size, alignment); }

/* With std::nothrow. The caller removes its arguments, so a function need not name the last ones. */
void *_ZnwjRKSt9nothrow_t(size_t size) { return malloc(size); }
void *_ZnajRKSt9nothrow_t(size_t size) { return malloc(size); }

/* operator delete and delete[], also with a size or an alignment */
__attribute__((noipa)) void _ZdlPv(void *block) { free(block); }
void _ZdlPvj(void *block) { _ZdlPv(block); }
__attribute__((noipa)) void _ZdaPv(void *block) { _ZdlPv(block); }
void _ZdaPvj(void *block) { _ZdaPv(block); }
void _ZdlPvSt11align_val_t(void *block) { free(block); }
void _ZdaPvSt11align_val_t(void *block) { free(block); }
void _ZdlPvjSt11align_val_t(void *block) { free(block); }
void _ZdaPvjSt11align_val_t(void *block) { free(block); }

/* A guard's first byte says whether its static object is ready. There is only one thread. */
int __cxa_guard_acquire(const char *guard) { return !*guard; }
void __cxa_guard_release(char *guard) { *guard = 1; }
void __cxa_guard_abort(UNUSED char *guard) {}

void __cxa_pure_virtual(void) { abort(); }
void __cxa_deleted_virtual(void) { abort(); }
void __cxa_throw_bad_array_new_length(void) { abort(); }

/* Only its address is used. */
const long __dso_handle = 0;
