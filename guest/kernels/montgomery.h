/* Makes a kernel of 512-bit Montgomery squarings, on 16-bit limbs with the least significant first.
 * LIMB_STEP says whether the step on one limb is inlined. */
#include <stdint.h>

enum { LIMBS = 32, SQUARINGS = 12 };

/* Adds a * b + carry to a limb, and returns the new carry. */
static LIMB_STEP uint16_t multiply_add(uint16_t *limb, uint16_t a, uint16_t b, uint16_t carry)
{
    uint32_t sum = (uint32_t)a * b + *limb + carry;
    *limb = sum;
    return sum >> 16;
}

static __attribute__((noinline)) void add_multiple(uint16_t *sum, const uint16_t *number, uint16_t by)
{
    uint16_t carry = 0;

    for (const uint16_t *end = number + LIMBS; number != end; number++)
        carry = multiply_add(sum++, *number, by, carry);
    while (carry)
        carry = multiply_add(sum++, 0, 0, carry);
}

/* The modulus ends in 0xFFFF, so its negated inverse is 1. It is below 2^510, so results stay below
 * twice the modulus with no final subtraction. */
static void square(uint16_t *number, const uint16_t *modulus)
{
    uint16_t product[2 * LIMBS + 1] = {0};

    for (int i = 0; i < LIMBS; i++) {
        add_multiple(product + i, number, number[i]);
        add_multiple(product + i, modulus, product[i]);
    }
    for (int i = 0; i < LIMBS; i++)
        number[i] = product[LIMBS + i];
}

uint32_t main(void)
{
    uint16_t number[LIMBS], modulus[LIMBS], seed = 1;

    for (int i = 0; i < LIMBS; i++) {
        number[i] = seed = seed * 25173 + 13849;
        modulus[i] = seed = seed * 25173 + 13849;
    }
    modulus[0] = 0xFFFF;
    modulus[LIMBS - 1] = 0x3000;
    number[LIMBS - 1] = 0x2000;
    for (int i = 0; i < SQUARINGS; i++)
        square(number, modulus);
    return (uint32_t)number[LIMBS - 1] << 16 | number[0];
}
