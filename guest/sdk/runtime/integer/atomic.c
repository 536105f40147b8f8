/* GCC's helpers for atomic operations. A guest has one thread, so plain accesses serve. */
#include <stdint.h>

/* The compiler would not let a function have a built-in's name in C. */
#define HELPER(result, name, ...) result helper##name(__VA_ARGS__) __asm__(#name); result helper##name(__VA_ARGS__)

#define UPDATE(type, bytes, name, expression)                                                                   \
    HELPER(type, __sync_fetch_and_##name##_##bytes, type *at, type b) { type a = *at; *at = expression; return a; } \
    HELPER(type, __sync_##name##_and_fetch_##bytes, type *at, type b) { type a = *at; return *at = expression; }    \
    HELPER(type, __atomic_fetch_##name##_##bytes, type *at, type b) { type a = *at; *at = expression; return a; }

#define ATOMICS(type, bytes)                                                                                      \
    UPDATE(type, bytes, add, a + b)                                                                               \
    UPDATE(type, bytes, sub, a - b)                                                                               \
    UPDATE(type, bytes, and, a & b)                                                                               \
    UPDATE(type, bytes, or, a | b)                                                                                \
    UPDATE(type, bytes, xor, a ^ b)                                                                               \
    UPDATE(type, bytes, nand, ~(a & b))                                                                           \
    HELPER(type, __sync_lock_test_and_set_##bytes, type *at, type b) { type a = *at; *at = b; return a; }         \
    HELPER(type, __atomic_exchange_##bytes, type *at, type b) { type a = *at; *at = b; return a; }                \
    HELPER(type, __atomic_load_##bytes, type *at) { return *at; }                                                 \
    HELPER(void, __atomic_store_##bytes, type *at, type b) { *at = b; }                                           \
    HELPER(type, __sync_val_compare_and_swap_##bytes, type *at, type old, type b)                                 \
    {                                                                                                             \
        type a = *at;                                                                                             \
        *at = a == old ? b : a;                                                                                   \
        return a;                                                                                                 \
    }                                                                                                             \
    HELPER(_Bool, __sync_bool_compare_and_swap_##bytes, type *at, type old, type b)                               \
    {                                                                                                             \
        return helper__sync_val_compare_and_swap_##bytes(at, old, b) == old;                                      \
    }                                                                                                             \
    HELPER(_Bool, __atomic_compare_exchange_##bytes, type *at, type *expected, type b)                            \
    {                                                                                                             \
        type old = *expected;                                                                                     \
        return (*expected = helper__sync_val_compare_and_swap_##bytes(at, old, b)) == old;                        \
    }

ATOMICS(uint8_t, 1)
ATOMICS(uint16_t, 2)
ATOMICS(uint32_t, 4)
ATOMICS(uint64_t, 8)
