#ifndef _GPUC_SCHED_H
#define _GPUC_SCHED_H

#include <gpuc/defs.h>
#include <time.h>

__GPUC_BEGIN

int sched_yield(void);

__GPUC_END

#endif
