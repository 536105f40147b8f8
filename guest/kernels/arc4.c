/* The stream-cipher kernel: a short loop of byte-sized table look-ups. */
#include "stream/arc4.c"

#define MESSAGE_BYTES 16384
#include "kernels/message.h"
