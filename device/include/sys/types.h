#ifndef _GPUC_SYS_TYPES_H
#define _GPUC_SYS_TYPES_H

#include <gpuc/posix_types.h>
#include <stdint.h>

#define __need_size_t
#include <stddef.h>

#endif
