/* Palm OS's clocks. Every run starts on 1 January 2001, and local time is UTC. */
#pragma once
#include "sys/types.h"

#define CLOCKS_PER_SEC 100L
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2

struct timespec {
    time_t tv_sec;
    long tv_nsec;
};

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
};

__BEGIN_DECLS
clock_t clock(void);
time_t time(time_t *);
double difftime(time_t, time_t);
struct tm *gmtime(const time_t *);
struct tm *gmtime_r(const time_t *, struct tm *);
struct tm *localtime(const time_t *);
/* Every clock counts from the device's start, in ticks of 10 ms. */
int clock_gettime(clockid_t, struct timespec *);
__END_DECLS
