/* SHA-1, around the compression function in sha1_tuned.S. */
#define ASSEMBLY
#define STACK_BYTES 480
#define STATE_WORDS 5
#define BIG_ENDIAN_WORDS
#include "hash/md4_family.h"
