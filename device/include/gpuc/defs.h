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

/* Names from BSD and System V, such as u_int, are hidden from a program that asks for a standard. A host's C++
 * compiler always defines _GNU_SOURCE. */
#if defined(__cplusplus) || defined(_GNU_SOURCE) || defined(_DEFAULT_SOURCE) || defined(_BSD_SOURCE) || \
    !(defined(__STRICT_ANSI__) || defined(_POSIX_C_SOURCE) || defined(_XOPEN_SOURCE))
#define __GPUC_MISC_NAMES 1
#endif

/* Names that ISO C programs often define for themselves, such as getline, are hidden from them. */
#if defined(__GPUC_MISC_NAMES) || defined(_POSIX_C_SOURCE) || defined(_XOPEN_SOURCE)
#define __GPUC_POSIX_NAMES 1
#endif

#define __GPUC_NORETURN __attribute__((__noreturn__))
#define __GPUC_CONST __attribute__((__const__, __nothrow__))

/* Parameter number `format` is a printf format, whose arguments start at number `first`. */
#define __GPUC_PRINTF(format, first) __attribute__((__format__(__printf__, format, first)))
#define __GPUC_SCANF(format, first) __attribute__((__format__(__scanf__, format, first)))

#endif
