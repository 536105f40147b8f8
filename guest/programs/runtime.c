/* Checks the SDK's arithmetic and string routines. Returns 0, or the line of the first failure. */
#include <stdint.h>
#include <string.h>

/* The compiler works out the expected side on the host; volatile makes the other call the runtime. */
#define CHECK(type, a, op, b)                           \
    do {                                                \
        volatile type left = (a), right = (b);          \
        if ((left op right) != ((type)(a) op (type)(b))) \
            return __LINE__;                            \
    } while (0)
#define CHECK_DIVISION(type, a, b) CHECK(type, a, /, b); CHECK(type, a, %, b)
#define CHECK_SHIFTS(count)                             \
    CHECK(uint64_t, 0x8123456789ABCDEF, <<, count);     \
    CHECK(uint64_t, 0x8123456789ABCDEF, >>, count);     \
    CHECK(int64_t, -0x123456789ABCDEF, >>, count)
#define EXPECT(condition) if (!(condition)) return __LINE__

static int check_arithmetic(void)
{
    CHECK(uint32_t, 0xFEDCBA98, *, 0x87654321);
    CHECK_DIVISION(uint32_t, 1000003, 7);
    CHECK_DIVISION(uint32_t, 0xFFFFFFFF, 0xFFFF);
    CHECK_DIVISION(uint32_t, 0xFFFFFFFF, 0x10000);
    CHECK_DIVISION(uint32_t, 0xFFFFFFFE, 0xFFFFFFFF);
    CHECK_DIVISION(uint32_t, 0xFFFFFFFF, 0x80000001);
    CHECK_DIVISION(int32_t, -1000003, 7);
    CHECK_DIVISION(int32_t, 1000003, -70001);
    CHECK_DIVISION(int32_t, INT32_MIN, -3);
    CHECK(uint64_t, 0xFFFFFFFF, *, 0xFFFFFFFF);
    CHECK(uint64_t, 0xFEDCBA9876543210, *, 0x0F1E2D3C4B5A6978);
    CHECK_DIVISION(uint64_t, 1000003, 7);
    CHECK_DIVISION(uint64_t, 0xFEDCBA9876543210, 1000003);
    CHECK_DIVISION(uint64_t, UINT64_MAX, 0x8000000000000001);
    CHECK_DIVISION(int64_t, -0x123456789ABCDEF, 0x100000007);
    CHECK_DIVISION(int64_t, 0x123456789ABCDEF, -7);
    CHECK_SHIFTS(0);
    CHECK_SHIFTS(1);
    CHECK_SHIFTS(31);
    CHECK_SHIFTS(32);
    CHECK_SHIFTS(63);

    volatile uint32_t word = 0x00F10100;
    volatile uint64_t wide = 0x0000700000000000;
    EXPECT(__builtin_popcountl(word) == 6 && __builtin_popcountll(wide) == 3);
    EXPECT(__builtin_parityl(word) == 0 && __builtin_parityll(wide) == 1);
    EXPECT(__builtin_clzl(word) == 8 && __builtin_clzll(wide) == 17);
    EXPECT(__builtin_ctzl(word) == 8 && __builtin_ctzll(wide) == 44);
    return 0;
}

static int check_strings(void)
{
    static char text[16] __attribute__((aligned(2)));

    for (size_t start = 0; start < 2; start++) {
        char *at = text + start;
        memset(text, 0, sizeof text);
        memset(at, '-', 11);
        EXPECT(strlen(at) == 11);
        memcpy(at, "abcdefghi", 9);
        memmove(at + 1, at, 3);
        memmove(at + 5, at + 6, 3);
        EXPECT(memcmp(at, "aabceghii--", 12) == 0);
        EXPECT(memcmp(at, "ab", 2) < 0 && memcmp("\x80", at, 1) > 0);
        EXPECT(strcmp(strcpy(at, "abc"), "abc") == 0 && strcmp(at, "abcd") < 0 && strncmp(at, "abd", 2) == 0);
        EXPECT(memcmp(strncpy(at, "x", 3), "x\0\0", 3) == 0 && memchr(at, 0, 3) == at + 1);
    }
    return 0;
}

int32_t main(void)
{
    int line = check_arithmetic();
    return line ? line : check_strings();
}
