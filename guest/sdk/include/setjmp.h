#pragma once
#include "sys/cdefs.h"

/* The return address, D2 to D7, A2 to A4, A6 and A7. */
typedef long jmp_buf[12];

__BEGIN_DECLS
int setjmp(jmp_buf) __attribute__((__returns_twice__));
void longjmp(jmp_buf, int) __attribute__((__noreturn__));
__END_DECLS
