#ifndef _GPUC_ALLOCA_H
#define _GPUC_ALLOCA_H

#define __need_size_t
#include <stddef.h>

#undef alloca
#define alloca(bytes) __builtin_alloca(bytes)

#endif
