/* A guest has no files, so open always fails. */
#pragma once
#include "sys/types.h"

#define O_RDONLY 0
#define O_WRONLY 1
#define O_RDWR 2
#define O_CREAT 0x40
#define O_TRUNC 0x200
#define O_APPEND 0x400

__BEGIN_DECLS
int open(const char *, int, ...);
__END_DECLS
