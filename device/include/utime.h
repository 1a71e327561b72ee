#ifndef _GPUC_UTIME_H
#define _GPUC_UTIME_H

#include <gpuc/defs.h>
#include <gpuc/types.h>

__GPUC_BEGIN

struct utimbuf {
    time_t actime, modtime;
};

int utime(const char *, const struct utimbuf *);

__GPUC_END

#endif
