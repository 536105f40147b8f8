/* A whole program: ML-KEM-512's decapsulation, which also encrypts. Any bytes serve as its inputs. */
#include "kernels/pages.h"

#define DECAPSULATE
#include "pubkey/ml_kem/ml_kem.c"
#include "pubkey/ml_kem/polynomial.c"
#include "pubkey/ml_kem/sponge.c"

static Context context;
static EVEN uint8_t bytes[PUBLIC_BYTES + SEED_BYTES + CIPHERTEXT_BYTES];

uint32_t main(void)
{
    static const Parameters parameters = {.key = {bytes, VECTOR_BYTES + SEED_BYTES}, .extra = {bytes, sizeof bytes}};
    uint32_t sum = 0;

    for (uint32_t i = 0; i < sizeof bytes; i++)
        bytes[i] = i * 7;
    guest_prepare(&context, &parameters);
    guest_operate(&context, &parameters);
    for (int i = 0; i < SEED_BYTES; i++)
        sum += sum + context.result[i];
    return sum;
}
