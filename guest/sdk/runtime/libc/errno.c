#include <errno.h>
#include <stdio.h>
#include <string.h>

int errno;

void perror(const char *prefix)
{
    if (prefix && *prefix) {
        fputs(prefix, stderr);
        fputs(": ", stderr);
    }
    puts(strerror(errno));
}
