/* One call of integer.h as a benchmark. The image names it in UNARY or BINARY.
 * The key holds a, then b if the call takes one, then the modulus, all of one width. */
#include "integer.h"

enum { OPTION_BITS };

struct Context {
    Integer a, b, modulus, result;
    int bytes;
};

GUEST_NEEDS(sizeof(Context), 320);

Status guest_prepare(Context *context, const Parameters *parameters)
{
    const uint8_t *operand = parameters->key.data;
    int bytes = context->bytes = (parameters->option[OPTION_BITS] + 7) / 8;
    Status status = integer_read(&context->a, operand, bytes);

#ifdef BINARY
    operand += bytes;
    if (status == STATUS_OK)
        status = integer_read(&context->b, operand, bytes);
#endif
    return status == STATUS_OK ? integer_read(&context->modulus, operand + bytes, bytes) : status;
}

Status guest_operate(Context *context, UNUSED const Parameters *parameters)
{
#ifdef BINARY
    return BINARY(&context->result, &context->a, &context->b, &context->modulus);
#else
    return UNARY(&context->result, &context->a, &context->modulus);
#endif
}

Status guest_finish(Context *context, uint8_t *result)
{
    digits_write(result, context->bytes, context->result.digits);
    return STATUS_OK;
}

Status guest_release(Context *context, UNUSED const Parameters *parameters)
{
    integer_free(&context->a);
    integer_free(&context->b);
    integer_free(&context->modulus);
    integer_free(&context->result);
    return STATUS_OK;
}
