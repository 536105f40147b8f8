/* See multiplier.h. The paper builds on GNU MP, whose inner loops are assembly and whose numbers
 * have no leading zeros; so it is here. It names no routine for squaring.
 *
 * The intra-MM cache stands before each method's reduction. The paper places it for method 1, at
 * M = T N' mod R. Methods 2 and 3 have that step for each chunk, method 4 has its division, and
 * method 5, which has no such step, is cached whole. */
#include "multiplier.h"

#include <stddef.h>

#include "arithmetic/montgomery.h"

void digits_halve(Digit *a, int n); /* loops_68000.S */

void multiplier_choose(Multiplier *multiplier, Method method, int length, int radix)
{
    int bits = length * DIGIT_BITS;

    multiplier->method = method;
    multiplier->length = length;
    multiplier->radix = method == MONTGOMERY || radix > bits ? bits : radix;
    multiplier->chunk = DIGITS_FOR_BITS(multiplier->radix);
}

bool multiplier_open_cache(const Multiplier *multiplier, Cache *cache, unsigned entries)
{
    if (multiplier->method == NORMALISING || multiplier->method == BINARY)
        return cache_open(cache, 2 * multiplier->length, multiplier->length, entries);
    return cache_open(cache, multiplier->chunk, multiplier->chunk, entries);
}

/* Finds, a digit at a time, the multiple of the modulus that clears the low digits of 1. */
static void find_factor(Multiplier *multiplier)
{
    Digit *rest = multiplier->work->sum, lowest = montgomery_factor(multiplier->modulus[0]);

    digits_set(rest, multiplier->chunk, 1);
    for (int i = 0; i < multiplier->chunk; i++) {
        multiplier->factor[i] = (unsigned)rest[i] * lowest;
        digits_add_product(rest + i, multiplier->modulus, multiplier->chunk - i, multiplier->factor[i]);
    }
}

void multiplier_start(Multiplier *multiplier, const Digit *modulus, Workspace *work, Cache *cache)
{
    multiplier->modulus = modulus;
    multiplier->work = work;
    multiplier->cache = cache;
    if (multiplier->method != NORMALISING && multiplier->method != BINARY)
        find_factor(multiplier);
    digits_set(multiplier->one, multiplier->length, 1);
    multiplier_enter(multiplier, multiplier->one);
}

void multiplier_enter(const Multiplier *multiplier, Digit *x)
{
    Modulus modulus = {.digits = multiplier->modulus, .product = multiplier->work->sum, .length = multiplier->length};

    if (multiplier->method != NORMALISING)
        montgomery_enter(&modulus, x, x);
}

void multiplier_leave(const Multiplier *multiplier, Digit *x)
{
    Digit *one = multiplier->work->scratch;

    if (multiplier->method != NORMALISING) {
        digits_set(one, multiplier->length, 1);
        multiplier_apply(multiplier, x, one);
    }
}

typedef void Computation(const Multiplier *multiplier, Digit *value, const Digit *key);

static void through_cache(const Multiplier *multiplier, Computation *compute, Digit *value, const Digit *key)
{
    Cache *cache = multiplier->cache;

    if (!cache) {
        compute(multiplier, value, key);
        return;
    }
    Digit *entry = cache_look_up(cache, multiplier, key, value);
    if (entry) {
        compute(multiplier, value, key);
        digits_copy(entry, value, cache->value_length);
    }
}

/* All 2n digits of x y, with no work for the leading zeros of y. */
static void whole_product(Digit *product, const Digit *x, const Digit *y, int n)
{
    int y_length = digits_length(y, n);

    digits_multiply(product, x, n, y, y_length);
    digits_clear(product + n + y_length, n - y_length);
}

/* Adds a (n digits) times b (one chunk) to a sum of `room` digits. */
static void add_product(const Multiplier *multiplier, Digit *sum, int room, const Digit *a, const Digit *b)
{
    int n = multiplier->length, rows = digits_length(b, multiplier->chunk);

    for (; rows > 0; rows--, sum++, room--)
        digits_carry(sum + n, room - n, digits_add_product(sum, a, n, *b++));
}

static void quotient_of_chunk(const Multiplier *multiplier, Digit *quotient, const Digit *chunk)
{
    whole_product(quotient, multiplier->factor, chunk, multiplier->chunk);
    if (multiplier->radix < DIGIT_BITS)
        quotient[0] &= 0xFF;
}

/* Montgomery's step: adds the multiple of the modulus that clears the sum's lowest chunk. */
static void clear_chunk(const Multiplier *multiplier, Digit *sum, int room)
{
    Digit *quotient = multiplier->work->quotient, low_byte = sum[0] & 0xFF;

    through_cache(multiplier, quotient_of_chunk, quotient, multiplier->radix < DIGIT_BITS ? &low_byte : sum);
    add_product(multiplier, sum, room, multiplier->modulus, quotient);
}

/* Takes the n + 1 digits of a sum that is below twice the modulus. */
static void finish(const Multiplier *multiplier, Digit *x, const Digit *sum)
{
    int n = multiplier->length;

    if (sum[n] != 0 || digits_compare(sum, multiplier->modulus, n) >= 0)
        digits_subtract(x, sum, multiplier->modulus, n);
    else
        digits_copy(x, sum, n);
}

/* Method 2 and, with a single chunk, method 1. */
static void separate(const Multiplier *multiplier, Digit *x, const Digit *y)
{
    int n = multiplier->length, room = 2 * n + 1;
    Digit *sum = multiplier->work->sum;

    whole_product(sum, x, y, n);
    sum[2 * n] = 0;
    for (int bit = 0; bit < n * DIGIT_BITS; bit += multiplier->radix) {
        clear_chunk(multiplier, sum, room);
        if (multiplier->radix < DIGIT_BITS) {
            digits_shift_right(sum, room, multiplier->radix);
            room -= bit % DIGIT_BITS != 0;
        } else {
            sum += multiplier->chunk;
            room -= multiplier->chunk;
        }
    }
    finish(multiplier, x, sum);
}

/* Method 3: the sum is never more than a chunk longer than the modulus. */
static void interleaved(const Multiplier *multiplier, Digit *x, const Digit *y)
{
    int n = multiplier->length, chunk = multiplier->chunk, room = n + chunk + 1;
    bool bytewise = multiplier->radix < DIGIT_BITS;
    Digit *sum = multiplier->work->sum;

    digits_clear(sum, room);
    for (int bit = 0; bit < n * DIGIT_BITS; bit += multiplier->radix) {
        const Digit *part = y + bit / DIGIT_BITS;
        Digit byte = *part >> bit % DIGIT_BITS & 0xFF;

        add_product(multiplier, sum, room, x, bytewise ? &byte : part);
        clear_chunk(multiplier, sum, room);
        if (bytewise) {
            digits_shift_right(sum, room, multiplier->radix);
        } else {
            digits_copy(sum, sum + chunk, n + 1);
            digits_clear(sum + n + 1, chunk);
        }
    }
    finish(multiplier, x, sum);
}

/* The product lies in work->sum, and is divided there. */
static void remainder_of_product(const Multiplier *multiplier, Digit *x, const Digit *product)
{
    digits_divide(NULL, multiplier->work->sum, 2 * multiplier->length, multiplier->modulus, multiplier->length);
    digits_copy(x, product, multiplier->length);
}

/* Method 4. Karatsuba's method is given a copy of y, so that it squares no faster than the others. */
static void normalising(const Multiplier *multiplier, Digit *x, const Digit *y)
{
    int n = multiplier->length;
    Workspace *work = multiplier->work;

    if (digits_length(y, n) <= n / 2) {
        whole_product(work->sum, x, y, n);
    } else if (digits_length(x, n) <= n / 2) {
        whole_product(work->sum, y, x, n);
    } else {
        digits_copy(work->quotient, y, n);
        digits_karatsuba(work->sum, x, work->quotient, n, work->scratch);
    }
    through_cache(multiplier, remainder_of_product, x, work->sum);
}

static void product_by_bits(const Multiplier *multiplier, Digit *x, const Digit *pair)
{
    int n = multiplier->length;
    Digit *sum = multiplier->work->sum;

    digits_clear(sum, n + 1);
    for (int bit = 0; bit < n * DIGIT_BITS; bit++) {
        if (digits_bit(pair + n, bit))
            sum[n] += digits_add(sum, sum, pair, n);
        if (sum[0] & 1)
            sum[n] += digits_add(sum, sum, multiplier->modulus, n);
        digits_halve(sum, n + 1);
    }
    finish(multiplier, x, sum);
}

/* Method 5. */
static void binary(const Multiplier *multiplier, Digit *x, const Digit *y)
{
    Digit *pair = multiplier->work->quotient;

    digits_copy(pair, x, multiplier->length);
    digits_copy(pair + multiplier->length, y, multiplier->length);
    through_cache(multiplier, product_by_bits, x, pair);
}

void multiplier_apply(const Multiplier *multiplier, Digit *x, const Digit *y)
{
    switch (multiplier->method) {
    case MONTGOMERY:
    case SEPARATE:
        separate(multiplier, x, y);
        break;
    case INTERLEAVED:
        interleaved(multiplier, x, y);
        break;
    case NORMALISING:
        normalising(multiplier, x, y);
        break;
    case BINARY:
        binary(multiplier, x, y);
        break;
    }
}
