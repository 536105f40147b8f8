/* The hash kernel: long straight code on 32-bit words. */
#include "hash/md5.c"

#define MESSAGE_BYTES 8192
#include "kernels/message.h"
