/* See integer.h. */
#include "integer.h"

#include <palmos.h>

#include "montgomery.h"

/* Gives `x` this many digits, of any value, and the spare one that a division needs. */
static bool resize(Integer *x, int length)
{
    if (x->length != length) {
        integer_free(x);
        x->digits = MemPtrNew((length + 1) * sizeof(Digit));
        x->length = x->digits ? length : 0;
    }
    return x->digits != NULL;
}

void integer_free(Integer *x)
{
    if (x->digits)
        MemPtrFree(x->digits);
    x->digits = NULL;
    x->length = 0;
}

Status integer_read(Integer *x, const uint8_t *bytes, int count)
{
    if (!resize(x, DIGITS_FOR_BITS(8L * count)))
        return STATUS_OUT_OF_MEMORY;
    digits_read(x->digits, x->length, bytes, count);
    return STATUS_OK;
}

/* "A simple multiple-precision division". Here alone, `a` may be longer than the modulus. */
Status integer_mod(Integer *result, const Integer *a, const Integer *modulus)
{
    Integer rest = {0};

    if (!resize(result, modulus->length) || !resize(&rest, a->length))
        return STATUS_OUT_OF_MEMORY;
    digits_copy(rest.digits, a->digits, a->length);
    digits_divide(NULL, rest.digits, rest.length, modulus->digits, modulus->length);
    digits_copy(result->digits, rest.digits, result->length);
    integer_free(&rest);
    return STATUS_OK;
}

static Status reduce_and_free(Integer *result, Integer *temporary, const Integer *modulus)
{
    Status status = integer_mod(result, temporary, modulus);

    integer_free(temporary);
    return status;
}

Status integer_mod_add(Integer *result, const Integer *a, const Integer *b, const Integer *modulus)
{
    Integer sum = {0};

    if (!resize(&sum, a->length + 1))
        return STATUS_OUT_OF_MEMORY;
    sum.digits[a->length] = digits_add(sum.digits, a->digits, b->digits, a->length);
    return reduce_and_free(result, &sum, modulus);
}

Status integer_mod_multiply(Integer *result, const Integer *a, const Integer *b, const Integer *modulus)
{
    Integer product = {0};

    if (!resize(&product, a->length + b->length))
        return STATUS_OUT_OF_MEMORY;
    digits_multiply(product.digits, a->digits, a->length, b->digits, b->length);
    return reduce_and_free(result, &product, modulus);
}

Status integer_mod_square(Integer *result, const Integer *a, const Integer *modulus)
{
    Integer square = {0};

    if (!resize(&square, 2 * a->length))
        return STATUS_OUT_OF_MEMORY;
    digits_square(square.digits, a->digits, a->length);
    return reduce_and_free(result, &square, modulus);
}

Status integer_mod_invert(Integer *result, const Integer *a, const Integer *modulus)
{
    int n = modulus->length;
    Integer scratch = {0};

    if (!resize(result, n) || !resize(&scratch, INVERT_SCRATCH(n)))
        return STATUS_OUT_OF_MEMORY;
    bool exists = digits_invert(result->digits, a->digits, modulus->digits, n, scratch.digits);
    integer_free(&scratch);
    return exists ? STATUS_OK : STATUS_BAD_PARAMETER;
}

static void multiply_into(const Modulus *modulus, Digit *x, const Digit *factor)
{
    digits_multiply(modulus->product, x, modulus->length, factor, modulus->length);
    montgomery_reduce(modulus, x);
}

/* Montgomery exponentiation, a bit at a time from the top. The paper names no window and no
 * routine for squaring. */
Status integer_mod_power(Integer *result, const Integer *base, const Integer *exponent, const Integer *modulus)
{
    int n = modulus->length;
    Integer factor = {0}, product = {0};
    Modulus montgomery;

    if (!resize(result, n) || !resize(&factor, n) || !resize(&product, 2 * n)) {
        integer_free(&factor);
        return STATUS_OUT_OF_MEMORY;
    }
    Digit *power = result->digits;
    montgomery_start(&montgomery, modulus->digits, n, product.digits, false);
    montgomery_enter(&montgomery, factor.digits, base->digits);
    digits_set(power, n, 1);
    montgomery_enter(&montgomery, power, power);
    for (int bit = digits_bits(exponent->digits, exponent->length); bit-- > 0;) {
        multiply_into(&montgomery, power, power);
        if (digits_bit(exponent->digits, bit))
            multiply_into(&montgomery, power, factor.digits);
    }
    montgomery_leave(&montgomery, power, power);
    integer_free(&product);
    integer_free(&factor);
    return STATUS_OK;
}
