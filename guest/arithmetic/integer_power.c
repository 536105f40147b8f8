/* Montgomery exponentiation of integers under a sliding window. As in BNLib, each call redoes the
 * set-up. R is 2^16 to the power of the modulus's length. */
#include "integer.h"
#include "montgomery.h"

enum { WIDEST_WINDOW = 5, MOST_POWERS = 1 << (WIDEST_WINDOW - 1) };

typedef struct {
    const Integer *modulus;
    Digit factor; /* -1 / modulus, modulo 2^16 */
    Integer *product, *r_squared;
    Integer *odd[MOST_POWERS]; /* the base to the powers 1, 3, 5 and so on, times R */
    int odd_count;
} Work;

/* The outer two widths are BNLib's. The one between them is our choice. */
static int window_bits(int exponent_bits)
{
    if (exponent_bits <= 17)
        return 1;
    return exponent_bits < 256 ? 4 : WIDEST_WINDOW;
}

/* product / R. Each row clears the lowest digit, whose place then keeps the row's carry. */
static bool reduce(const Work *work, Integer *result)
{
    Integer *product = work->product;
    const Digit *modulus = work->modulus->digits;
    int n = work->modulus->length;

    if (!integer_reserve(product, 2 * n) || !integer_reserve(result, n))
        return false;

    Digit *low = product->digits, *high = low + n;
    digits_clear(low + product->length, 2 * n - product->length);
    for (Digit *row = low; row < high; row++)
        *row = row_add_product(row, modulus, n, (unsigned)*row * work->factor);
    digits_add_mod(result->digits, high, low, modulus, n);
    integer_trim(result, n);
    return true;
}

/* a b / R. The result may be an operand. */
static bool multiply(const Work *work, Integer *result, const Integer *a, const Integer *b)
{
    return integer_multiply(work->product, a, b) && reduce(work, result);
}

static bool square(const Work *work, Integer *result, const Integer *a)
{
    return integer_square(work->product, a) && reduce(work, result);
}

static bool set_up(Work *work)
{
    Integer *power = work->product;
    int top = 2 * work->modulus->length;

    work->factor = montgomery_factor(work->modulus->digits[0]);
    if (!integer_reserve(power, top + 1))
        return false;
    digits_clear(power->digits, top);
    power->digits[top] = 1;
    power->length = top + 1;
    return integer_divide(NULL, work->r_squared, power, work->modulus);
}

static bool fill_table(Work *work, int count, const Integer *base, Integer *spare)
{
    Integer **odd = work->odd;

    while (work->odd_count < count) {
        if (!(odd[work->odd_count++] = integer_new()))
            return false;
    }
    if (!integer_divide(NULL, spare, base, work->modulus) || !multiply(work, odd[0], spare, work->r_squared))
        return false;
    if (count > 1 && !square(work, spare, odd[0]))
        return false;
    for (int i = 1; i < count; i++) {
        if (!multiply(work, odd[i], odd[i - 1], spare))
            return false;
    }
    return true;
}

/* Takes the longest run below bit `*left` that fits the window and ends in a one, or else one zero. */
static unsigned take_window(const Digit *exponent, int *left, int width)
{
    int end = *left - 1;
    unsigned value = 0;

    if (digits_bit(exponent, end)) {
        for (end = *left > width ? *left - width : 0; !digits_bit(exponent, end);)
            end++;
    }
    while (*left > end)
        value = value << 1 | digits_bit(exponent, --*left);
    return value;
}

static bool raise(Work *work, Integer *power, const Integer *base, const Integer *exponent)
{
    int left = digits_bits(exponent->digits, exponent->length), width = window_bits(left);

    if (!set_up(work) || !fill_table(work, 1 << (width - 1), base, power) ||
        !integer_copy(power, work->odd[take_window(exponent->digits, &left, width) / 2]))
        return false;
    while (left > 0) {
        int before = left;
        unsigned value = take_window(exponent->digits, &left, width);

        for (; before > left; before--) {
            if (!square(work, power, power))
                return false;
        }
        if (value != 0 && !multiply(work, power, power, work->odd[value / 2]))
            return false;
    }
    return integer_copy(work->product, power) && reduce(work, power);
}

Status integer_mod_power(Integer *result, const Integer *base, const Integer *exponent, const Integer *modulus)
{
    if (exponent->length == 0) {
        integer_set(result, 1);
        return STATUS_OK;
    }

    Work work;
    work.modulus = modulus;
    work.product = integer_new();
    work.r_squared = integer_new();
    work.odd_count = 0;
    bool enough = work.product && work.r_squared && raise(&work, result, base, exponent);

    while (work.odd_count > 0)
        integer_free(work.odd[--work.odd_count]);
    integer_free(work.r_squared);
    integer_free(work.product);
    return heap_status(enough);
}
