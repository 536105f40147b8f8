#include <palmos.h>
#include <sys/time.h>
#include <unistd.h>

#include "private.h"

/* Palm OS counts seconds from 1904. */
#define UNIX_EPOCH 2082844800
#define DAY 86400L

clock_t clock(void)
{
    return TimGetTicks();
}

time_t time(time_t *out)
{
    time_t now = TimGetSeconds() - UNIX_EPOCH;
    return out ? *out = now : now;
}

double difftime(time_t end, time_t start)
{
    return (double)end - start;
}

int clock_gettime(UNUSED clockid_t id, struct timespec *out)
{
    uint32_t ticks = TimGetTicks();
    out->tv_sec = ticks / CLOCKS_PER_SEC;
    out->tv_nsec = ticks % CLOCKS_PER_SEC * (1000000000 / CLOCKS_PER_SEC);
    return 0;
}

int gettimeofday(struct timeval *out, UNUSED void *zone)
{
    uint32_t ticks = TimGetTicks();
    out->tv_sec = ticks / CLOCKS_PER_SEC;
    out->tv_usec = ticks % CLOCKS_PER_SEC * (1000000 / CLOCKS_PER_SEC);
    return 0;
}

unsigned sleep(unsigned seconds)
{
    SysTaskDelay(seconds * CLOCKS_PER_SEC);
    return 0;
}

struct tm *gmtime_r(const time_t *when, struct tm *out)
{
    long days = *when / DAY - (*when % DAY < 0), seconds = *when % DAY + (*when % DAY < 0 ? DAY : 0);
    out->tm_hour = seconds / 3600, out->tm_min = seconds / 60 % 60, out->tm_sec = seconds % 60;
    out->tm_isdst = 0;

    /* From Tuesday, 1 January 1901, every fourth year that a time_t reaches is a leap year. */
    days += 25202;
    out->tm_wday = (days + 2) % 7;
    int years = (4 * days + 3) / 1461, day = days - years * 1461L / 4, month = 0;
    out->tm_year = years + 1, out->tm_yday = day;
    for (int length = 31; day >= length; length = month == 1 ? 28 + (years % 4 == 3) : 31 - month % 7 % 2)
        day -= length, month++;
    out->tm_mon = month, out->tm_mday = day + 1;
    return out;
}

struct tm *gmtime(const time_t *when)
{
    static struct tm shared;
    return gmtime_r(when, &shared);
}

struct tm *localtime(const time_t *when)
{
    return gmtime(when);
}
