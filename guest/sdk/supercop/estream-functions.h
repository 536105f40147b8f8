/* The functions of an eSTREAM cipher. Its ecrypt-sync.h has defined ECRYPT_ctx, and says which it has. */
#define ECRYPT_API

#include "ecrypt-portable.h"

#define ECRYPT_init CRYPTO_NAMESPACE(ECRYPT_init)
#define ECRYPT_keysetup CRYPTO_NAMESPACE(ECRYPT_keysetup)
#define ECRYPT_ivsetup CRYPTO_NAMESPACE(ECRYPT_ivsetup)
void ECRYPT_init(void);
void ECRYPT_keysetup(ECRYPT_ctx *, const u8 *key, u32 key_bits, u32 iv_bits);
void ECRYPT_ivsetup(ECRYPT_ctx *, const u8 *iv);

#ifdef ECRYPT_HAS_SINGLE_BYTE_FUNCTION
#define ECRYPT_process_bytes CRYPTO_NAMESPACE(ECRYPT_process_bytes)
#define ECRYPT_encrypt_bytes(...) ECRYPT_process_bytes(0, __VA_ARGS__)
#define ECRYPT_decrypt_bytes(...) ECRYPT_process_bytes(1, __VA_ARGS__)
void ECRYPT_process_bytes(int decrypt, ECRYPT_ctx *, const u8 *from, u8 *to, u32 bytes);
#else
#define ECRYPT_encrypt_bytes CRYPTO_NAMESPACE(ECRYPT_encrypt_bytes)
#define ECRYPT_decrypt_bytes CRYPTO_NAMESPACE(ECRYPT_decrypt_bytes)
void ECRYPT_encrypt_bytes(ECRYPT_ctx *, const u8 *from, u8 *to, u32 bytes);
void ECRYPT_decrypt_bytes(ECRYPT_ctx *, const u8 *from, u8 *to, u32 bytes);
#endif

#ifdef ECRYPT_GENERATES_KEYSTREAM
#define ECRYPT_keystream_bytes CRYPTO_NAMESPACE(ECRYPT_keystream_bytes)
void ECRYPT_keystream_bytes(ECRYPT_ctx *, u8 *to, u32 bytes);
#endif

#ifdef ECRYPT_HAS_SINGLE_PACKET_FUNCTION
#define ECRYPT_process_packet CRYPTO_NAMESPACE(ECRYPT_process_packet)
#define ECRYPT_encrypt_packet(...) ECRYPT_process_packet(0, __VA_ARGS__)
#define ECRYPT_decrypt_packet(...) ECRYPT_process_packet(1, __VA_ARGS__)
void ECRYPT_process_packet(int decrypt, ECRYPT_ctx *, const u8 *iv, const u8 *from, u8 *to, u32 bytes);
#else
#define ECRYPT_encrypt_packet CRYPTO_NAMESPACE(ECRYPT_encrypt_packet)
#define ECRYPT_decrypt_packet CRYPTO_NAMESPACE(ECRYPT_decrypt_packet)
void ECRYPT_encrypt_packet(ECRYPT_ctx *, const u8 *iv, const u8 *from, u8 *to, u32 bytes);
void ECRYPT_decrypt_packet(ECRYPT_ctx *, const u8 *iv, const u8 *from, u8 *to, u32 bytes);
#endif

#ifdef ECRYPT_USES_DEFAULT_BLOCK_MACROS
#define ECRYPT_encrypt_blocks(state, from, to, blocks) ECRYPT_encrypt_bytes(state, from, to, (blocks) * ECRYPT_BLOCKLENGTH)
#define ECRYPT_decrypt_blocks(state, from, to, blocks) ECRYPT_decrypt_bytes(state, from, to, (blocks) * ECRYPT_BLOCKLENGTH)
#define ECRYPT_keystream_blocks(state, to, blocks) ECRYPT_keystream_bytes(state, to, (blocks) * ECRYPT_BLOCKLENGTH)
#else
#define ECRYPT_HAS_SINGLE_BLOCK_FUNCTION
#define ECRYPT_process_blocks CRYPTO_NAMESPACE(ECRYPT_process_blocks)
#define ECRYPT_keystream_blocks CRYPTO_NAMESPACE(ECRYPT_keystream_blocks)
#define ECRYPT_encrypt_blocks(...) ECRYPT_process_blocks(0, __VA_ARGS__)
#define ECRYPT_decrypt_blocks(...) ECRYPT_process_blocks(1, __VA_ARGS__)
void ECRYPT_process_blocks(int decrypt, ECRYPT_ctx *, const u8 *from, u8 *to, u32 blocks);
void ECRYPT_keystream_blocks(ECRYPT_ctx *, u8 *to, u32 blocks);
#endif
