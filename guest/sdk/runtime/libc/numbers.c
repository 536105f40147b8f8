/* The integer functions of stdlib.h and inttypes.h. */
#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "private.h"

int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return x < 0 ? -x : x; }
intmax_t imaxabs(intmax_t x) { return llabs(x); }
div_t div(int a, int b) { return (div_t){a / b, a % b}; }
ldiv_t ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }
lldiv_t lldiv(long long a, long long b) { return (lldiv_t){a / b, a % b}; }

static uint64_t parse(const char *text, char **end, unsigned base, uint64_t largest, bool is_signed)
{
    const char *at = text;
    while (isspace(*at))
        at++;
    bool negative = *at == '-';
    at += negative || *at == '+';
    if ((base == 0 || base == 16) && at[0] == '0' && (at[1] | 0x20) == 'x' && digit_value(at[2]) < 16)
        at += 2, base = 16;
    else if (base == 0)
        base = *at == '0' ? 8 : 10;

    uint64_t value = 0, limit = largest + (is_signed && negative), safe = limit / base;
    bool overflowed = false;
    for (unsigned digit; base <= 36 && (digit = digit_value(*at)) < base; text = ++at) {
        overflowed |= value > safe || digit > limit - value * base;
        value = value * base + digit;
    }
    if (end)
        *end = (char *)text;
    if (overflowed) {
        SET_ERRNO(ERANGE);
        return limit;
    }
    return negative ? -value : value;
}

long strtol(const char *text, char **end, int base) { return parse(text, end, base, LONG_MAX, true); }
unsigned long strtoul(const char *text, char **end, int base) { return parse(text, end, base, ULONG_MAX, false); }
long long strtoll(const char *text, char **end, int base) { return parse(text, end, base, LLONG_MAX, true); }
unsigned long long strtoull(const char *text, char **end, int base) { return parse(text, end, base, ULLONG_MAX, false); }
intmax_t strtoimax(const char *text, char **end, int base) { return strtoll(text, end, base); }
uintmax_t strtoumax(const char *text, char **end, int base) { return strtoull(text, end, base); }
int atoi(const char *text) { return strtol(text, NULL, 10); }
long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return strtoll(text, NULL, 10); }
