#ifndef _GPUC_ERRNO_H
#define _GPUC_ERRNO_H

#include <gpuc/defs.h>

__GPUC_BEGIN
int *__errno_location(void) __attribute__((__const__));
__GPUC_END

#define errno (*__errno_location())

/* Linux's numbers, so that the host's errors pass through unchanged. */
#define EIO 5
#define EBADF 9
#define ENOMEM 12
#define EINVAL 22
#define EDOM 33
#define ERANGE 34
#define EOVERFLOW 75
#define EILSEQ 84

#endif
