#include "e/ecrypt-sync.h"

static u32 step;

void ECRYPT_init(void) { step = U32C(0x01234567); }
void ECRYPT_keysetup(ECRYPT_ctx *state, const u8 *key, u32 key_bits, u32 iv_bits) { state->key = U8TO32_LITTLE(key) + key_bits; }
void ECRYPT_ivsetup(ECRYPT_ctx *state, const u8 *iv) { state->word = SWAP32(U8TO32_BIG(iv)); }

void ECRYPT_encrypt_bytes(ECRYPT_ctx *state, const u8 *from, u8 *to, u32 bytes)
{
    while (bytes--) {
        state->word = ROTL32(state->word + step, 9) ^ state->key;
        *to++ = *from++ ^ U8V(ROTR32(state->word, 5));
    }
}
