/* MD5, around the compression function in md5_tuned.S. */
#define ASSEMBLY
#define STACK_BYTES 224
#define STATE_WORDS 4
#include "hash/md4_family.h"
