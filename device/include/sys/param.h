#ifndef _GPUC_SYS_PARAM_H
#define _GPUC_SYS_PARAM_H

#include <endian.h>
#include <limits.h>
#include <sys/types.h>

#define __need_NULL
#include <stddef.h>

#define DEV_BSIZE 512
#define MAXHOSTNAMELEN 64
#define MAXPATHLEN 4096
#define MAXSYMLINKS 20
#define NBBY 8

#define MAX(a, b) (((a) > (b)) ? (a) : (b))
#define MIN(a, b) (((a) < (b)) ? (a) : (b))

#ifndef howmany
#define howmany(count, each) (((count) + ((each) - 1)) / (each))
#endif
#define roundup(value, step) (((value) + ((step) - 1)) / (step) * (step))
#define powerof2(value) (((value) & ((value) - 1)) == 0)

/* An array of bytes as a set of bits. */
#define setbit(bytes, bit) ((bytes)[(bit) / NBBY] |= 1 << (bit) % NBBY)
#define clrbit(bytes, bit) ((bytes)[(bit) / NBBY] &= ~(1 << (bit) % NBBY))
#define isset(bytes, bit) ((bytes)[(bit) / NBBY] & 1 << (bit) % NBBY)
#define isclr(bytes, bit) (isset(bytes, bit) == 0)

#endif
