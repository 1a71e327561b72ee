/* The compiler has the limits of the integer types. These are the library's, with Linux's values. */
#ifndef _GPUC_LIMITS_H
#define _GPUC_LIMITS_H

#include <gpuc/defs.h>

#define MB_LEN_MAX 16

#ifdef __GPUC_POSIX_NAMES
#define SSIZE_MAX __LONG_MAX__

#define HOST_NAME_MAX 64
#define LINE_MAX 2048
#define LOGIN_NAME_MAX 256
#define NAME_MAX 255
#define NGROUPS_MAX 65536
#define PATH_MAX 4096
#define PIPE_BUF 4096
#define PTHREAD_DESTRUCTOR_ITERATIONS 4
#define PTHREAD_KEYS_MAX 1024
#define TTY_NAME_MAX 32

/* The least that POSIX allows. */
#define _POSIX_ARG_MAX 4096
#define _POSIX_HOST_NAME_MAX 255
#define _POSIX_LINK_MAX 8
#define _POSIX_NAME_MAX 14
#define _POSIX_OPEN_MAX 20
#define _POSIX_PATH_MAX 256
#define _POSIX_PIPE_BUF 512
#define _POSIX_SSIZE_MAX 32767
#define _POSIX_STREAM_MAX 8
#define _POSIX_SYMLINK_MAX 255
#define _POSIX_SYMLOOP_MAX 8
#define _POSIX_TZNAME_MAX 6
#define _POSIX2_LINE_MAX 2048
#endif

#if defined(_XOPEN_SOURCE) || defined(_GNU_SOURCE) || defined(__cplusplus)
#define IOV_MAX 1024
#define LONG_BIT 64
#define WORD_BIT 32
#endif

#ifndef __CLANG_LIMITS_H
#include_next <limits.h>
#endif

#endif
