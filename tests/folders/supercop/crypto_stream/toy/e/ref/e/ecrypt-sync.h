#include "ecrypt-portable.h"
typedef struct {
    u32 key, word;
} ECRYPT_ctx;
#define ECRYPT_USES_DEFAULT_BLOCK_MACROS
#include "estream-functions.h"
