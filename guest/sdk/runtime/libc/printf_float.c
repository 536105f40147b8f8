/* printf's %a, %e, %f and %g. It works out a double's exact digits, in integers. */
#include "format.h"

enum { BASE = 10000, FRACTION_BITS = 52, BIAS = 1023 };

/* The number `groups`, times 10^scale. No double has more than 767 significant digits. */
typedef struct {
    uint16_t groups[194];
    int used, scale;
} Decimal;

static void multiply_add(Decimal *x, uint16_t factor, uint32_t carry)
{
    for (int i = 0; i < x->used || carry > 0; i++) {
        if (i == x->used)
            x->groups[x->used++] = 0;
        carry += (uint32_t)x->groups[i] * factor;
        x->groups[i] = carry % BASE;
        carry /= BASE;
    }
}

/* significand * 2^power, where 2^-n is 5^n / 10^n. */
static void expand(Decimal *x, uint64_t significand, int power)
{
    x->used = 0;
    for (; power < 0 && significand % 2 == 0; power++)
        significand /= 2;
    for (int shift = 48; shift >= 0; shift -= 8)
        multiply_add(x, 256, significand >> shift & 0xFF);
    x->scale = power < 0 ? power : 0;
    for (; power > 0; power -= 15)
        multiply_add(x, 1u << (power < 15 ? power : 15), 0);
    for (power = x->scale; power <= -6; power += 6)
        multiply_add(x, 15625, 0);
    for (; power < 0; power++)
        multiply_add(x, 5, 0);
}

static uint16_t weight(unsigned position)
{
    return position & 2 ? (position & 1 ? 1000 : 100) : (position & 1 ? 10 : 1);
}

/* The digit that counts 10^place. */
static int digit_at(const Decimal *x, int place)
{
    int position = place - x->scale;
    return position < 0 || position / 4 >= x->used ? 0 : x->groups[position / 4] / weight(position) % 10;
}

/* The place of the first digit that is not zero, or else 0. */
static int leading_place(const Decimal *x)
{
    int place = x->scale + 4 * x->used;
    while (x->used > 0 && digit_at(x, place) == 0)
        place--;
    return x->used > 0 ? place : 0;
}

/* Makes the digits from 10^place upwards those of the nearest such number, or of the even one. */
static void round_at(Decimal *x, int place)
{
    int next = digit_at(x, place - 1);
    bool goes_up = next > 5 || (next == 5 && digit_at(x, place) % 2);
    for (int lower = x->scale; next == 5 && lower < place - 1; lower++)
        goes_up |= digit_at(x, lower) != 0;
    if (!goes_up)
        return;
    int position = place - x->scale;
    for (int i = position / 4, carry = weight(position); carry > 0; i++) {
        if (i == x->used)
            x->groups[x->used++] = 0;
        carry += x->groups[i];
        x->groups[i] = carry % BASE;
        carry /= BASE;
    }
}

static int exponent_digits(int exponent, int least)
{
    int digits = 1;
    while (exponent /= 10)
        digits++;
    return digits < least ? least : digits;
}

static void put_exponent(Sink *sink, char letter, int exponent, int digits)
{
    __format_put(sink, letter, 1);
    __format_put(sink, exponent < 0 ? '-' : '+', 1);
    while (digits-- > 0)
        __format_put(sink, '0' + (exponent < 0 ? -exponent : exponent) / weight(digits) % 10, 1);
}

static void format_decimal(Sink *sink, const Conversion *how, char sign, uint64_t significand, int power)
{
    char style = how->letter | 0x20;
    int decimals = how->precision < 0 ? 6 : how->precision;
    Decimal x;

    expand(&x, significand, power);
    if (style == 'g' && decimals > 0)
        decimals--;
    round_at(&x, style == 'f' ? -decimals : leading_place(&x) - decimals);
    int leading = leading_place(&x);
    bool is_fixed = style == 'f' || (style == 'g' && leading >= -4 && leading <= decimals);
    int units = is_fixed ? 0 : leading, first = leading > units ? leading : units;
    if (style == 'g' && is_fixed)
        decimals -= leading;
    while (style == 'g' && !how->alternate && decimals > 0 && digit_at(&x, units - decimals) == 0)
        decimals--;

    bool has_point = decimals > 0 || how->alternate;
    int digits = exponent_digits(leading, 2);
    int after = __format_open(sink, how, sign, "", first - units + 1 + has_point + decimals + (is_fixed ? 0 : 2 + digits));
    for (int place = first; place >= units - decimals; place--) {
        __format_put(sink, '0' + digit_at(&x, place), 1);
        __format_put(sink, '.', place == units && has_point);
    }
    if (!is_fixed)
        put_exponent(sink, style == how->letter ? 'e' : 'E', leading, digits);
    __format_put(sink, ' ', after);
}

static void format_hexadecimal(Sink *sink, const Conversion *how, char sign, uint64_t significand, int exponent)
{
    enum { ALL = FRACTION_BITS / 4 };
    int decimals = how->precision;

    if (decimals < 0) {
        for (decimals = ALL; decimals > 0 && (significand >> 4 * (ALL - decimals) & 15) == 0;)
            decimals--;
    } else if (decimals < ALL) {
        uint64_t unit = UINT64_C(1) << 4 * (ALL - decimals);
        significand += unit / 2 - !(significand & unit);
    }
    bool has_point = decimals > 0 || how->alternate;
    int digits = exponent_digits(exponent, 1);
    int after = __format_open(sink, how, sign, how->letter == 'a' ? "0x" : "0X", 3 + has_point + decimals + digits);
    for (int i = 0; i <= decimals; i++) {
        int digit = i <= ALL ? significand >> 4 * (ALL - i) & 15 : 0;
        __format_put(sink, digit < 10 ? '0' + digit : how->letter + digit - 10, 1);
        __format_put(sink, '.', i == 0 && has_point);
    }
    put_exponent(sink, how->letter + ('p' - 'a'), exponent, digits);
    __format_put(sink, ' ', after);
}

void __format_float(Sink *sink, const Conversion *how, double value)
{
    union {
        double value;
        uint64_t bits;
    } number = {value};
    const uint64_t leading_bit = UINT64_C(1) << FRACTION_BITS;
    uint64_t fraction = number.bits & (leading_bit - 1);
    int biased = number.bits >> FRACTION_BITS & 0x7FF;
    char sign = number.bits >> 63 ? '-' : how->sign;

    if (biased > 2 * BIAS) {
        bool is_lower = how->letter >= 'a';
        Conversion spaced = {.left = how->left, .width = how->width};
        int after = __format_open(sink, &spaced, sign, "", 3);
        __format_text(sink, fraction ? (is_lower ? "nan" : "NAN") : (is_lower ? "inf" : "INF"), 3);
        __format_put(sink, ' ', after);
        return;
    }
    uint64_t significand = biased ? fraction | leading_bit : fraction;
    int exponent = biased ? biased - BIAS : fraction ? 1 - BIAS : 0;
    if ((how->letter | 0x20) == 'a')
        format_hexadecimal(sink, how, sign, significand, exponent);
    else
        format_decimal(sink, how, sign, significand, exponent - FRACTION_BITS);
}
