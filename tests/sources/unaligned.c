/* Valid C that GCC compiles to word accesses at odd addresses. It returns 0, or the line of the first
 * result that differs from one made byte by byte. */
#include <stddef.h>
#include <stdint.h>

#define OPAQUE __attribute__((noipa)) static
#define CHECK(condition) do { if (!(condition)) return __LINE__; } while (0)

typedef struct { uint8_t bytes[7]; } Seven;
typedef struct { uint8_t bytes[3]; } Three;
typedef struct __attribute__((packed)) {
    uint16_t half;
    uint32_t word;
    uint64_t wide;
    uint8_t *pointer;
    uint32_t low : 13, high : 19;
    uint8_t gap[103];
    uint32_t far[3];
} Packed;

static uint8_t arena[sizeof(Packed) + 40] __attribute__((aligned(2)));

OPAQUE uint64_t by_bytes(const volatile void *from, int count)
{
    uint64_t value = 0;
    for (const volatile uint8_t *byte = from; count--;)
        value = value << 8 | *byte++;
    return value;
}

OPAQUE uint32_t load(const uint8_t *from) { uint32_t value; __builtin_memcpy(&value, from, 4); return value; }
OPAQUE void fill(uint8_t *to, uint32_t value, int count) { for (; count--; to += 4) __builtin_memcpy(to, &value, 4); }
OPAQUE void overlap(uint8_t *to, const uint8_t *from) { __builtin_memmove(to, from, 4); }
OPAQUE void copy(Seven *to, const Seven *from) { *to = *from; }
OPAQUE void clear(Seven *to) { *to = (Seven){{0}}; }
OPAQUE uint64_t by_value(Three three, Seven seven) { return by_bytes(&three, 3) ^ by_bytes(&seven, 7); }
OPAQUE Three returned(const Three *from) { return *from; }
OPAQUE void update(Packed *p, uint32_t x) { p->half ^= x; p->word += x; p->wide -= x; p->high = x; }
OPAQUE int counts_down(Packed *p) { if (--p->word) return 5; return 9; }
OPAQUE int stores_and_tests(Packed *p, int32_t x) { p->word = x; return x < 0 ? 5 : 9; }
OPAQUE int same(const Packed *a, const Packed *b) { return a->word == b->word; }
OPAQUE uint8_t follows(const Packed *p) { return *p->pointer; }
OPAQUE uint32_t indexed(Packed *p, int index) { return p->far[index]++; }

static int at(uint8_t *place)
{
    Packed *packed = (Packed *)place;
    for (size_t i = 0; i < sizeof arena; i++)
        ((volatile uint8_t *)arena)[i] = 37 * i + 11;

    CHECK(load(place) == by_bytes(place, 4));
    uint64_t before = by_bytes(place, 4);
    overlap(place + 1, place);
    CHECK(by_bytes(place + 1, 4) == before);
    copy((Seven *)place, (Seven *)(place + 9));
    CHECK(by_bytes(place, 7) == by_bytes(place + 9, 7));
    CHECK(by_value(returned((Three *)(place + 20)), *(Seven *)place) == (by_bytes(place + 20, 3) ^ by_bytes(place, 7)));
    clear((Seven *)place);
    CHECK(by_bytes(place, 7) == 0 && place[7] != 0);

    fill(place, 0x01020304, 6);
    update(packed, 0x7FFFF);
    CHECK(by_bytes(place, 6) == 0xFEFD030C0101 && by_bytes(place + 6, 8) == 0x0304010202FC0103);
    CHECK(by_bytes(place + 18, 4) == 0x0307FFFF);
    CHECK(stores_and_tests(packed, -2) == 5 && stores_and_tests(packed, 2) == 9);
    CHECK(counts_down(packed) == 5 && same(packed, packed) && counts_down(packed) == 9);
    packed->pointer = place + 7;
    CHECK(follows(packed) == 4);
    before = by_bytes(place + 129, 4);
    CHECK(indexed(packed, 1) == before && by_bytes(place + 129, 4) == before + 1);
    return 0;
}

static int locals(void)
{
    uint8_t count = 6, text[7] = "abcdef", three[3] = {1, 2, 3};
    struct { uint8_t bytes[16], used; } buffer = {{0}, 1};
    CHECK(by_bytes(text, count) == 0x616263646566 && by_bytes(three, 3) == 0x010203);
    CHECK(by_bytes(&buffer, 8) == 0 && by_bytes(buffer.bytes + 9, 8) == 1);
    return 0;
}

int main(void)
{
    volatile int even = 0, odd = 1;
    return locals() ?: at(arena + even) ?: at(arena + odd);
}
