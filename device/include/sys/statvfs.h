#ifndef _GPUC_SYS_STATVFS_H
#define _GPUC_SYS_STATVFS_H

#include <gpuc/defs.h>
#include <gpuc/posix_types.h>

__GPUC_BEGIN

#define ST_RDONLY 1
#define ST_NOSUID 2

struct statvfs {
    unsigned long f_bsize, f_frsize;
    fsblkcnt_t f_blocks, f_bfree, f_bavail;
    fsfilcnt_t f_files, f_ffree, f_favail;
    unsigned long f_fsid, f_flag, f_namemax;
    long __reserved[3];
};

int statvfs(const char *__restrict, struct statvfs *__restrict);
int fstatvfs(int, struct statvfs *);

__GPUC_END

#endif
