/* One call of integer.h as a benchmark. The image names it in UNARY or BINARY.
 * The key holds a, then b if the call takes one, then the modulus, all of one width. */
#include "integer.h"

enum { OPTION_BITS };

struct Context {
    Integer *a, *b, *modulus, *result;
    int bytes;
};

GUEST_NEEDS(sizeof(Context), 512);

static bool read_operand(Integer **x, const uint8_t *bytes, int count)
{
    *x = integer_new();
    return *x && integer_read(*x, bytes, count);
}

Status guest_prepare(Context *context, const Parameters *parameters)
{
    const uint8_t *operand = parameters->key.data;
    int bytes = context->bytes = (parameters->option[OPTION_BITS] + 7) / 8;

    context->result = integer_new();
    bool enough = context->result && read_operand(&context->a, operand, bytes);
#ifdef BINARY
    operand += bytes;
    enough = enough && read_operand(&context->b, operand, bytes);
#endif
    return heap_status(enough && read_operand(&context->modulus, operand + bytes, bytes));
}

Status guest_operate(Context *context, UNUSED const Parameters *parameters)
{
#ifdef BINARY
    return BINARY(context->result, context->a, context->b, context->modulus);
#else
    return UNARY(context->result, context->a, context->modulus);
#endif
}

Status guest_finish(Context *context, uint8_t *result)
{
    integer_write(result, context->bytes, context->result);
    return STATUS_OK;
}

Status guest_release(Context *context, UNUSED const Parameters *parameters)
{
    integer_free(context->a);
    integer_free(context->b);
    integer_free(context->modulus);
    integer_free(context->result);
    context->a = context->b = context->modulus = context->result = NULL;
    return STATUS_OK;
}
