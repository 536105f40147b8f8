/* MD2, around the compression function in md2_tuned.S. */
#define ASSEMBLY
#define STACK_BYTES 256
#include "hash/md2_frame.h"
