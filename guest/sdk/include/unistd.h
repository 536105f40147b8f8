/* Descriptors 1 and 2 write to the run's output, and 0 is empty. There are no others. */
#pragma once
#include "sys/types.h"

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

__BEGIN_DECLS
ssize_t read(int, void *, size_t);
ssize_t write(int, const void *, size_t);
int close(int);
unsigned sleep(unsigned);
pid_t getpid(void);
void _exit(int) __attribute__((__noreturn__));
__END_DECLS
