/* The storage of integers: allocating, growing, copying and converting. */
#include "integer.h"

#include <palmos.h>

/* BNLib's numbers start with this much room. */
enum { FIRST_CAPACITY = DIGITS_FOR_BITS(1280) };

static void copy_bytes(uint8_t *to, const uint8_t *from, int count)
{
    while (count-- > 0)
        *to++ = *from++;
}

/* Every copy of BNLib's goes bytewise through a fresh chunk. */
static bool copy_through_heap(Digit *to, const Digit *from, int length)
{
    /* Palm OS has no chunks of size 0. */
    if (length == 0)
        return true;

    int count = length * sizeof(Digit);
    uint8_t *chunk = MemPtrNew(count);
    if (!chunk)
        return false;
    copy_bytes(chunk, (const uint8_t *)from, count);
    copy_bytes((uint8_t *)to, chunk, count);
    MemPtrFree(chunk);
    return true;
}

Integer *integer_new(void)
{
    Integer *x = MemPtrNew(sizeof(Integer));

    if (!x)
        return NULL;
    x->digits = MemPtrNew(FIRST_CAPACITY * sizeof(Digit));
    if (!x->digits) {
        MemPtrFree(x);
        return NULL;
    }
    x->length = 0;
    x->capacity = FIRST_CAPACITY;
    return x;
}

void integer_free(Integer *x)
{
    if (x) {
        MemPtrFree(x->digits);
        MemPtrFree(x);
    }
}

bool integer_reserve(Integer *x, int capacity)
{
    if (capacity <= x->capacity)
        return true;

    Digit *digits = MemPtrNew(capacity * sizeof(Digit));
    if (!digits)
        return false;
    if (!copy_through_heap(digits, x->digits, x->length)) {
        MemPtrFree(digits);
        return false;
    }
    MemPtrFree(x->digits);
    x->digits = digits;
    x->capacity = capacity;
    return true;
}

void integer_trim(Integer *x, int length)
{
    x->length = digits_length(x->digits, length);
}

void integer_set(Integer *x, Digit value)
{
    x->digits[0] = value;
    x->length = value != 0;
}

bool integer_copy(Integer *to, const Integer *from)
{
    if (!integer_reserve(to, from->length) || !copy_through_heap(to->digits, from->digits, from->length))
        return false;
    to->length = from->length;
    return true;
}

bool integer_read(Integer *x, const uint8_t *bytes, int count)
{
    int length = DIGITS_FOR_BITS(8L * count);

    if (!integer_reserve(x, length))
        return false;
    digits_read(x->digits, length, bytes, count);
    integer_trim(x, length);
    return true;
}

void integer_write(uint8_t *bytes, int count, const Integer *x)
{
    for (; count > x->length * (int)sizeof(Digit); count--)
        *bytes++ = 0;
    digits_write(bytes, count, x->digits);
}
