/* What gpuc has beyond standard C. */
#ifndef _GPUC_H
#define _GPUC_H

#include <gpuc/host_call.h>
#include <gpuc/math.h>
#include <gpuc/warp.h>

#endif
