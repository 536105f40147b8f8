/* 64-bit multiplication, division and shifts, built from halves so that none calls itself. */
#include <bits.h>

typedef union {
    uint64_t all;
    struct {
        uint32_t high, low;
    };
} Wide;

uint64_t __muldi3(uint64_t left, uint64_t right)
{
    Wide a = {left}, b = {right}, product;
    uint32_t low = multiply16(a.low, b.low);
    uint32_t first = multiply16(a.low >> 16, b.low) + (low >> 16);
    uint32_t second = multiply16(a.low, b.low >> 16) + (uint16_t)first;

    product.low = second << 16 | (uint16_t)low;
    product.high = multiply16(a.low >> 16, b.low >> 16) + (first >> 16) + (second >> 16);
    /* No short cut for zero halves: it would make the time depend on the operands even more. */
    product.high += a.high * b.low + a.low * b.high;
    return product.all;
}

static uint64_t divide(uint64_t dividend, uint64_t divisor, uint64_t *remainder)
{
    uint64_t rest = 0;

    if (divisor >> 32 == 0 && (dividend >> 32 == 0 || divisor == 0)) {
        *remainder = (uint32_t)dividend % (uint32_t)divisor;
        return (uint32_t)dividend / (uint32_t)divisor;
    }
    /* Quotient bits enter the dividend from below as its own bits leave for `rest`. */
    for (int bit = 0; bit < 64; bit++) {
        rest = rest + rest + ((int64_t)dividend < 0);
        dividend += dividend;
        if (rest >= divisor) {
            rest -= divisor;
            dividend++;
        }
    }
    *remainder = rest;
    return dividend;
}

static uint64_t negated_if(int negative, uint64_t x)
{
    return negative ? -x : x;
}

uint64_t __udivdi3(uint64_t a, uint64_t b)
{
    uint64_t remainder;
    return divide(a, b, &remainder);
}

uint64_t __umoddi3(uint64_t a, uint64_t b)
{
    uint64_t remainder;
    divide(a, b, &remainder);
    return remainder;
}

int64_t __divdi3(int64_t a, int64_t b)
{
    return negated_if((a < 0) != (b < 0), __udivdi3(negated_if(a < 0, a), negated_if(b < 0, b)));
}

int64_t __moddi3(int64_t a, int64_t b)
{
    return negated_if(a < 0, __umoddi3(negated_if(a < 0, a), negated_if(b < 0, b)));
}

/* GCC passes these counts as longs, whatever the size of an int. */
uint64_t __ashldi3(uint64_t value, uint32_t count)
{
    Wide x = {value};
    if (count >= 32)
        return (Wide){.high = x.low << (count - 32), .low = 0}.all;
    return (Wide){.high = x.high << count | x.low >> 1 >> (31 - count), .low = x.low << count}.all;
}

uint64_t __lshrdi3(uint64_t value, uint32_t count)
{
    Wide x = {value};
    if (count >= 32)
        return (Wide){.high = 0, .low = x.high >> (count - 32)}.all;
    return (Wide){.high = x.high >> count, .low = x.low >> count | x.high << 1 << (31 - count)}.all;
}

int64_t __ashrdi3(int64_t value, uint32_t count)
{
    uint64_t sign = value < 0 ? UINT64_MAX : 0;
    return __lshrdi3(value ^ sign, count) ^ sign;
}

uint32_t __bswapsi2(uint32_t x)
{
    __asm__("ror.w #8,%0\n\tswap %0\n\tror.w #8,%0" : "+d"(x) : : "cc");
    return x;
}

uint64_t __bswapdi2(uint64_t value)
{
    Wide x = {value};
    return (Wide){.high = __bswapsi2(x.low), .low = __bswapsi2(x.high)}.all;
}
