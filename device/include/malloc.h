#ifndef _GPUC_MALLOC_H
#define _GPUC_MALLOC_H

#include <stdlib.h>

__GPUC_BEGIN

void *memalign(size_t, size_t) __attribute__((__malloc__, __alloc_size__(2)));
size_t malloc_usable_size(void *);

__GPUC_END

#endif
