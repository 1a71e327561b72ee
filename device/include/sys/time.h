#ifndef _GPUC_SYS_TIME_H
#define _GPUC_SYS_TIME_H

#include <gpuc/defs.h>
#include <time.h>

__GPUC_BEGIN

struct timeval {
    time_t tv_sec;
    suseconds_t tv_usec;
};

int gettimeofday(struct timeval *__restrict, void *__restrict);

int utimes(const char *, const struct timeval[2]);
int lutimes(const char *, const struct timeval[2]);
int futimes(int, const struct timeval[2]);

__GPUC_END

#endif
