/* The functions of SUPERCOP's crypto_int32.h and its seven peers. None branches on its operands.
 * A `_mask` is all ones for true, and a `_01` is 1. */
#ifndef CRYPTO_INTEGER_H
#define CRYPTO_INTEGER_H

#include <inttypes.h>

#define CRYPTO_INLINE static __inline__ __attribute__((unused, always_inline))

/* Hides a value from the optimiser, which would turn a mask back into a branch. */
#define CRYPTO_CONCEAL(x) __asm__("" : "+r"(x))

/* A test's two forms. Its answer is the top bit of `top`. */
#define CRYPTO_TEST(name, T, bits, parameters, top) \
    CRYPTO_INLINE T name##_mask parameters          \
    {                                               \
        int##bits##_t answer = (int##bits##_t)(top); \
        CRYPTO_CONCEAL(answer);                     \
        answer >>= bits - 1;                        \
        CRYPTO_CONCEAL(answer);                     \
        return (T)answer;                           \
    }                                               \
    CRYPTO_INLINE T name##_01 parameters            \
    {                                               \
        uint##bits##_t answer = (uint##bits##_t)(top); \
        CRYPTO_CONCEAL(answer);                     \
        answer >>= bits - 1;                        \
        CRYPTO_CONCEAL(answer);                     \
        return (T)answer;                           \
    }

/* The borrow out of x - y, in the top bit. Flipping both signs orders signed numbers alike. */
#define CRYPTO_BORROW(x, y) ((~(x) & (y)) | (~((x) ^ (y)) & ((x) - (y))))
#define CRYPTO_LESS(U, sign, x, y) CRYPTO_BORROW((U)((U)(x) ^ (sign)), (U)((U)(y) ^ (sign)))

/* A shift by a register takes longer for a larger count, so this one goes by powers of two. */
#define CRYPTO_SHIFT(name, prefix, T, U, bits, shifted)                                \
    CRYPTO_INLINE T name(T x, T count)                                                 \
    {                                                                                  \
        int step;                                                                      \
        for (step = 1; step < bits; step *= 2, count >>= 1)                            \
            x ^= (x ^ (T)(shifted)) & prefix##_bottombit_mask(count);                  \
        return x;                                                                      \
    }

/* `sign` is the top bit if T is signed, and otherwise 0. */
#define CRYPTO_INTEGER(prefix, T, U, bits, sign)                                                       \
    static volatile T prefix##_optblocker __attribute__((unused));                                     \
    CRYPTO_INLINE T prefix##_load(const unsigned char *from)                                           \
    {                                                                                                  \
        U x = 0;                                                                                       \
        int i;                                                                                         \
        _Pragma("GCC unroll 8") for (i = bits / 8 - 1; i >= 0; i--) x = (U)(x << 8 | from[i]);         \
        return (T)x;                                                                                   \
    }                                                                                                  \
    CRYPTO_INLINE T prefix##_load_bigendian(const unsigned char *from)                                 \
    {                                                                                                  \
        U x = 0;                                                                                       \
        int i;                                                                                         \
        _Pragma("GCC unroll 8") for (i = 0; i < bits / 8; i++) x = (U)(x << 8 | from[i]);              \
        return (T)x;                                                                                   \
    }                                                                                                  \
    CRYPTO_INLINE void prefix##_store(unsigned char *to, T x)                                          \
    {                                                                                                  \
        int i;                                                                                         \
        _Pragma("GCC unroll 8") for (i = 0; i < bits / 8; i++) to[i] = (unsigned char)((U)x >> 8 * i); \
    }                                                                                                  \
    CRYPTO_INLINE void prefix##_store_bigendian(unsigned char *to, T x)                                \
    {                                                                                                  \
        int i;                                                                                         \
        _Pragma("GCC unroll 8") for (i = 0; i < bits / 8; i++)                                         \
            to[bits / 8 - 1 - i] = (unsigned char)((U)x >> 8 * i);                                     \
    }                                                                                                  \
    CRYPTO_TEST(prefix##_topbit, T, bits, (T x), x)                                                    \
    CRYPTO_TEST(prefix##_negative, T, bits, (T x), (U)x & (sign))                                      \
    CRYPTO_TEST(prefix##_nonzero, T, bits, (T x), (U)x | -(U)x)                                        \
    CRYPTO_TEST(prefix##_zero, T, bits, (T x), ~((U)x | -(U)x))                                        \
    CRYPTO_TEST(prefix##_positive, T, bits, (T x), CRYPTO_LESS(U, sign, 0, x))                         \
    CRYPTO_TEST(prefix##_unequal, T, bits, (T x, T y), (U)(x ^ y) | -(U)(x ^ y))                       \
    CRYPTO_TEST(prefix##_equal, T, bits, (T x, T y), ~((U)(x ^ y) | -(U)(x ^ y)))                      \
    CRYPTO_TEST(prefix##_smaller, T, bits, (T x, T y), CRYPTO_LESS(U, sign, x, y))                     \
    CRYPTO_TEST(prefix##_leq, T, bits, (T x, T y), ~CRYPTO_LESS(U, sign, y, x))                        \
    CRYPTO_INLINE T prefix##_bottombit_01(T x)                                                         \
    {                                                                                                  \
        x &= 1;                                                                                        \
        CRYPTO_CONCEAL(x);                                                                             \
        return x;                                                                                      \
    }                                                                                                  \
    CRYPTO_INLINE T prefix##_bottombit_mask(T x) { return (T)-(U)prefix##_bottombit_01(x); }           \
    CRYPTO_SHIFT(prefix##_shlmod, prefix, T, U, bits, (U)x << step)                                    \
    CRYPTO_SHIFT(prefix##_shrmod, prefix, T, U, bits, x >> step)                                       \
    CRYPTO_INLINE T prefix##_bitmod_01(T x, T at) { return prefix##_bottombit_01(prefix##_shrmod(x, at)); }     \
    CRYPTO_INLINE T prefix##_bitmod_mask(T x, T at) { return prefix##_bottombit_mask(prefix##_shrmod(x, at)); } \
    CRYPTO_INLINE T prefix##_bitinrangepublicpos_01(T x, T at) { return prefix##_bottombit_01(x >> at); }       \
    CRYPTO_INLINE T prefix##_bitinrangepublicpos_mask(T x, T at) { return prefix##_bottombit_mask(x >> at); }   \
    CRYPTO_INLINE void prefix##_minmax(T *least, T *greatest)                                          \
    {                                                                                                  \
        T x = *least, y = *greatest, change = (x ^ y) & prefix##_smaller_mask(y, x);                   \
        *least = x ^ change;                                                                           \
        *greatest = y ^ change;                                                                        \
    }                                                                                                  \
    CRYPTO_INLINE T prefix##_min(T x, T y) { return x ^ ((x ^ y) & prefix##_smaller_mask(y, x)); }     \
    CRYPTO_INLINE T prefix##_max(T x, T y) { return y ^ ((x ^ y) & prefix##_smaller_mask(y, x)); }     \
    CRYPTO_INLINE int prefix##_ones_num(T x)                                                           \
    {                                                                                                  \
        const U all = (U)-1;                                                                           \
        U sums = (U)x;                                                                                 \
        int step;                                                                                      \
        sums -= sums >> 1 & all / 3;                                                                   \
        sums = (sums & all / 5) + (sums >> 2 & all / 5);                                               \
        sums = (sums + (sums >> 4)) & all / 17;                                                        \
        for (step = 8; step < bits; step *= 2)                                                         \
            sums += sums >> step;                                                                      \
        return (int)(sums & 0xFF);                                                                     \
    }                                                                                                  \
    CRYPTO_INLINE int prefix##_bottomzeros_num(T x) { return prefix##_ones_num((T)(~(U)x & ((U)x - 1))); }

#endif
