#ifndef _GPUC_SYS_UIO_H
#define _GPUC_SYS_UIO_H

#include <gpuc/defs.h>
#include <gpuc/posix_types.h>

__GPUC_BEGIN

#define UIO_MAXIOV 1024

struct iovec {
    void *iov_base;
    size_t iov_len;
};

ssize_t readv(int, const struct iovec *, int);
ssize_t writev(int, const struct iovec *, int);

__GPUC_END

#endif
