/* The types of <sys/types.h>, which are those of glibc on x86-64. Other POSIX headers give them too. */
#ifndef _GPUC_POSIX_TYPES_H
#define _GPUC_POSIX_TYPES_H

#include <gpuc/defs.h>
#include <gpuc/types.h>

#define __need_size_t
#include <stddef.h>

/* clang's <stdint.h> obeys the same guard. */
#ifndef __int8_t_defined
#define __int8_t_defined
typedef __INT8_TYPE__ int8_t;
typedef __INT16_TYPE__ int16_t;
typedef __INT32_TYPE__ int32_t;
typedef __INT64_TYPE__ int64_t;
#endif

typedef long blkcnt_t;
typedef long blksize_t;
typedef unsigned long dev_t;
typedef unsigned long fsblkcnt_t;
typedef unsigned long fsfilcnt_t;
typedef unsigned int gid_t;
typedef unsigned int id_t;
typedef unsigned long ino_t;
typedef int key_t;
typedef unsigned long nlink_t;
typedef int pid_t;
typedef unsigned int uid_t;

typedef __UINT8_TYPE__ u_int8_t;
typedef __UINT16_TYPE__ u_int16_t;
typedef __UINT32_TYPE__ u_int32_t;
typedef __UINT64_TYPE__ u_int64_t;

#ifdef __GPUC_MISC_NAMES
typedef char *caddr_t;
typedef long loff_t;
typedef long quad_t;
typedef unsigned char u_char;
typedef unsigned int u_int;
typedef unsigned long u_long;
typedef unsigned long u_quad_t;
typedef unsigned short u_short;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef unsigned short ushort;
#include <endian.h>
#endif

#if defined(_GNU_SOURCE) || defined(_LARGEFILE64_SOURCE) || defined(__cplusplus)
typedef unsigned long ino64_t;
typedef long off64_t;
#endif

#endif
