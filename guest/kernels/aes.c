/* The table-cipher kernel: look-ups in four tables of 32-bit words. */
#define STATIC_TABLES
#define ROUND_TABLES 4
#include "block/aes.c"

#define MESSAGE_BYTES 2048
#define PREPARE guest_prepare
#include "kernels/message.h"
