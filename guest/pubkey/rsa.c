/* RSA as CryptoPalm has it (section 3.4): IEEE P1363's primitives IFEP-RSA and, with PRIVATE,
 * IFDP-RSA. Exponentiation slides a 5-bit window over Montgomery products.
 *
 * IFEP-RSA: the key holds the message, and `extra` holds n and a 4-byte e.
 * IFDP-RSA: the key is that of rsa_key.h, and `extra` holds the ciphertext. */
#include <guest.h>

#include "arithmetic/montgomery.h"
#include "rsa_key.h"

enum { OPTION_BITS, OPTION_OPTIMISE };
enum { OPTIMISE_ALL, OPTIMISE_NONE, OPTIMISE_KARATSUBA, OPTIMISE_CRT };
enum { WINDOW_BITS = 5, ODD_POWERS = 1 << (WINDOW_BITS - 1) };

typedef Digit Number[RSA_MAX_DIGITS];

struct Context {
    RsaKey key;
    bool crt, karatsuba;
    Number input, output;
    Digit mod_p[RSA_MAX_DIGITS / 2], mod_q[RSA_MAX_DIGITS / 2];
    Number odd_power[ODD_POWERS];
    Digit scratch[MONTGOMERY_SCRATCH(RSA_MAX_DIGITS)];
};

GUEST_NEEDS(sizeof(Context), 640);

/* The paper's window has 5 bits whatever the exponent. A short one never repays the table. */
INLINE int window_bits(UNUSED int exponent_bits)
{
#ifdef VARIANT_PAPER
    return WINDOW_BITS;
#else
    return exponent_bits <= 32 ? 1 : WINDOW_BITS;
#endif
}

/* Takes the longest run of bits, from the one below `*bit` down, that fits a window and ends in 1. */
static unsigned take_window(const Digit *exponent, int *bit, int width)
{
    int end = *bit > width ? *bit - width : 0;
    unsigned window = 0;

    while (!digits_bit(exponent, end))
        end++;
    while (*bit > end)
        window = window << 1 | digits_bit(exponent, --*bit);
    return window;
}

/* The exponent is not zero. `result` may be `base`. */
static void power(Context *rsa, Digit *result, const Digit *base, const Digit *exponent, const Digit *digits, int n)
{
    int bit = digits_bits(exponent, n), width = window_bits(bit);
    Number *odd_power = rsa->odd_power;
    Modulus modulus;

    montgomery_start(&modulus, digits, n, rsa->scratch, rsa->karatsuba);
    montgomery_enter(&modulus, odd_power[0], base);
    if (width > 1)
        montgomery_multiply(&modulus, result, odd_power[0], odd_power[0]);
    for (int i = 1; i < 1 << (width - 1); i++)
        montgomery_multiply(&modulus, odd_power[i], odd_power[i - 1], result);

    digits_copy(result, odd_power[take_window(exponent, &bit, width) / 2], n);
    while (bit > 0) {
        int start = bit;
        unsigned window = 0;

        if (digits_bit(exponent, bit - 1))
            window = take_window(exponent, &bit, width);
        else
            bit--;
        for (; start > bit; start--)
            montgomery_multiply(&modulus, result, result, result);
        if (window != 0)
            montgomery_multiply(&modulus, result, result, odd_power[window / 2]);
    }
    montgomery_leave(&modulus, result, result);
}

Status guest_prepare(Context *rsa, const Parameters *parameters)
{
    int n = DIGITS_FOR_BITS(parameters->option[OPTION_BITS]);
    int optimise = parameters->option[OPTION_OPTIMISE];

    rsa->karatsuba = optimise == OPTIMISE_ALL || optimise == OPTIMISE_KARATSUBA;
#ifdef PRIVATE
    rsa->crt = optimise == OPTIMISE_ALL || optimise == OPTIMISE_CRT;
    rsa_read_key(&rsa->key, parameters->key.data, n);
    digits_read(rsa->input, n, parameters->extra.data, 2 * n);
#else
    rsa->key.length = n;
    digits_read(rsa->key.exponent, n, digits_read(rsa->key.modulus, n, parameters->extra.data, 2 * n), 4);
    digits_read(rsa->input, n, parameters->key.data, 2 * n);
#endif
    return STATUS_OK;
}

Status guest_operate(Context *rsa, UNUSED const Parameters *parameters)
{
    const RsaKey *key = &rsa->key;
    int n = key->length;

    if (digits_compare(rsa->input, key->modulus, n) >= 0)
        return STATUS_BAD_PARAMETER;
#ifdef PRIVATE
    if (rsa->crt) {
        rsa_split(key, rsa->mod_p, rsa->input, &key->p, rsa->scratch);
        rsa_split(key, rsa->mod_q, rsa->input, &key->q, rsa->scratch);
        power(rsa, rsa->mod_p, rsa->mod_p, key->p.exponent, key->p.prime, n / 2);
        power(rsa, rsa->mod_q, rsa->mod_q, key->q.exponent, key->q.prime, n / 2);
        rsa_join_mixed(key, rsa->output, rsa->mod_p, rsa->mod_q, rsa->scratch);
        return STATUS_OK;
    }
#endif
    power(rsa, rsa->output, rsa->input, key->exponent, key->modulus, n);
    return STATUS_OK;
}

Status guest_finish(Context *rsa, uint8_t *result)
{
    digits_write(result, 2 * rsa->key.length, rsa->output);
    return STATUS_OK;
}
