#ifndef _GPUC_TIME_H
#define _GPUC_TIME_H

#include <gpuc/defs.h>
#include <gpuc/locale_t.h>
#include <gpuc/timespec.h>
#include <gpuc/types.h>

#define __need_size_t
#define __need_NULL
#include <stddef.h>

__GPUC_BEGIN

#define CLOCKS_PER_SEC ((clock_t)1000000)
#define TIME_UTC 1

#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3

clock_t clock(void);
time_t time(time_t *);
int clock_gettime(clockid_t, struct timespec *);
int timespec_get(struct timespec *, int);
int nanosleep(const struct timespec *, struct timespec *);

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
    long tm_gmtoff;
    const char *tm_zone;
};

struct tm *gmtime(const time_t *);
struct tm *gmtime_r(const time_t *__restrict, struct tm *__restrict);
struct tm *localtime(const time_t *);
struct tm *localtime_r(const time_t *__restrict, struct tm *__restrict);
time_t mktime(struct tm *);
time_t timegm(struct tm *);
double difftime(time_t, time_t);
void tzset(void);

#ifdef __GPUC_POSIX_NAMES
/* The library must not write to a variable that an ISO C program has given one of these names. */
extern char *tzname[2] __asm__("__tzname");
extern long timezone __asm__("__timezone");
extern int daylight __asm__("__daylight");
#endif

size_t strftime(char *__restrict, size_t, const char *__restrict, const struct tm *__restrict);
size_t strftime_l(char *__restrict, size_t, const char *__restrict, const struct tm *__restrict, locale_t);
#if defined(__GPUC_POSIX_NAMES) && !defined(__GPUC_LISTING_FOR_CUDA)
char *strptime(const char *__restrict, const char *__restrict, struct tm *__restrict);
#endif
char *asctime(const struct tm *);
char *asctime_r(const struct tm *__restrict, char *__restrict);
char *ctime(const time_t *);
char *ctime_r(const time_t *__restrict, char *__restrict);

__GPUC_END

#endif
