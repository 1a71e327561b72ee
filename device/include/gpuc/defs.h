/* What every header needs to serve both C and C++. */
#ifndef _GPUC_DEFS_H
#define _GPUC_DEFS_H

#ifdef __cplusplus
#define __GPUC_BEGIN extern "C" {
#define __GPUC_END }
#else
#define __GPUC_BEGIN
#define __GPUC_END
#endif

#define __GPUC_NORETURN __attribute__((__noreturn__))
#define __GPUC_CONST __attribute__((__const__, __nothrow__))

/* Parameter number `format` is a printf format, whose arguments start at number `first`. */
#define __GPUC_PRINTF(format, first) __attribute__((__format__(__printf__, format, first)))

#endif
