/* What <time.h> and <sys/stat.h> share. */
#ifndef _GPUC_TIMESPEC_H
#define _GPUC_TIMESPEC_H

#include <gpuc/types.h>

struct timespec {
    time_t tv_sec;
    long tv_nsec;
};

#endif
