#pragma once
#include "../time.h"

struct timeval {
    time_t tv_sec;
    suseconds_t tv_usec;
};

struct timezone {
    int tz_minuteswest, tz_dsttime;
};

__BEGIN_DECLS
/* Counts from the device's start, in ticks of 10 ms. */
int gettimeofday(struct timeval *, void *);
__END_DECLS
