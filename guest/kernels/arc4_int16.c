/* The stream-cipher kernel: a short loop of byte-sized table look-ups. Its int has 16 bits, as in
 * the library, so that the two can be compared. */
#include "stream/arc4.c"

#define MESSAGE_BYTES 16384
#include "kernels/message.h"
