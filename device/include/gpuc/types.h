/* Types that several headers share. */
#ifndef _GPUC_TYPES_H
#define _GPUC_TYPES_H

typedef long clock_t;
typedef int clockid_t;
typedef unsigned int mode_t;
typedef long off_t;
typedef long ssize_t;
typedef long suseconds_t;
typedef long time_t;
typedef unsigned int useconds_t;

#endif
