/* Its digest is the line of a function that differs from plain C on some edge values, or 0. */
#include "crypto_hash.h"
#include "crypto_int16.h"
#include "crypto_int32.h"
#include "crypto_int64.h"
#include "crypto_int8.h"
#include "crypto_uint16.h"
#include "crypto_uint32.h"
#include "crypto_uint64.h"
#include "crypto_uint8.h"

#define SAME(a, b) if ((a) != (b)) return 0;
#define TEST(T, name, truth, ...) SAME(T##_t_(name##_01)(__VA_ARGS__), (truth)) SAME(T##_t_(name##_mask)(__VA_ARGS__), (T##_t)-(truth))
#define int8_t_(name) crypto_int8_##name
#define int16_t_(name) crypto_int16_##name
#define int32_t_(name) crypto_int32_##name
#define int64_t_(name) crypto_int64_##name
#define uint8_t_(name) crypto_uint8_##name
#define uint16_t_(name) crypto_uint16_##name
#define uint32_t_(name) crypto_uint32_##name
#define uint64_t_(name) crypto_uint64_##name

#define CHECK(T, bits)                                                                              \
    static int check_##T(T##_t x, T##_t y)                                                          \
    {                                                                                               \
        uint##bits##_t plain = x;                                                                   \
        int count = y & (bits - 1);                                                                 \
        T##_t least = x, greatest = y;                                                              \
        unsigned char bytes[8];                                                                     \
        TEST(T, negative, x < 0, x) TEST(T, positive, x > 0, x) TEST(T, zero, x == 0, x)            \
        TEST(T, nonzero, x != 0, x) TEST(T, topbit, (int)(plain >> (bits - 1)), x)                  \
        TEST(T, bottombit, (int)(x & 1), x) TEST(T, bitmod, (int)(x >> count & 1), x, y)            \
        TEST(T, equal, x == y, x, y) TEST(T, unequal, x != y, x, y)                                 \
        TEST(T, smaller, x < y, x, y) TEST(T, leq, x <= y, x, y)                                    \
        T##_t_(minmax)(&least, &greatest);                                                          \
        SAME(least, x < y ? x : y) SAME(greatest, x < y ? y : x)                                    \
        SAME(T##_t_(min)(x, y), least) SAME(T##_t_(max)(x, y), greatest)                            \
        SAME(T##_t_(shlmod)(x, y), (T##_t)(plain << count)) SAME(T##_t_(shrmod)(x, y), x >> count)  \
        SAME(T##_t_(ones_num)(x), __builtin_popcountll(plain))                                      \
        SAME(T##_t_(bottomzeros_num)(x), x ? __builtin_ctzll(plain) : bits)                         \
        T##_t_(store)(bytes, x);                                                                    \
        SAME(bytes[0], (unsigned char)x) SAME(T##_t_(load)(bytes), x)                               \
        T##_t_(store_bigendian)(bytes, x);                                                          \
        SAME(bytes[bits / 8 - 1], (unsigned char)x) SAME(T##_t_(load_bigendian)(bytes), x)          \
        return 1;                                                                                   \
    }
CHECK(int8, 8) CHECK(int16, 16) CHECK(int32, 32) CHECK(int64, 64)
CHECK(uint8, 8) CHECK(uint16, 16) CHECK(uint32, 32) CHECK(uint64, 64)

static int first_wrong(uint64_t x, uint64_t y)
{
    if (!check_int8(x, y) || !check_uint8(x, y)) return __LINE__;
    if (!check_int16(x, y) || !check_uint16(x, y)) return __LINE__;
    if (!check_int32(x, y) || !check_uint32(x, y)) return __LINE__;
    if (!check_int64(x, y) || !check_uint64(x, y)) return __LINE__;
    return 0;
}

int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long length)
{
    static const uint64_t edges[] = {0, 1, 2, -1, 0x7F, 0x80, 0x7FFF, 0x8000, 0x7FFFFFFF, 0x80000000,
                                     INT64_MAX, INT64_MIN, 0x0123456789ABCDE5, 0xFEDCBA9876543230};
    int line = 0;
    for (int i = 0; i < 14 * 14 && !line; i++)
        line = first_wrong(edges[i / 14], edges[i % 14]);
    crypto_uint32_store_bigendian(out, line);
    return 0;
}
