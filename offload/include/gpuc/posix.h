/* POSIX's functions for files, folders and mappings, in the kernels of a CUDA or HIP program. Include it where they are
 * used, after gpuc/libc.h.
 *
 * Each function NAME is gpuc_NAME, and with clang the standard names work too. They take the host's types and constants.
 */
#ifndef _GPUC_POSIX_H
#define _GPUC_POSIX_H

#include <dirent.h>
#include <fcntl.h>
#include <gpuc/libc.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <utime.h>

#if defined(__CUDACC__) || defined(__HIP__)

#ifndef __x86_64__
#error "gpuc's POSIX functions take the structs and flags of x86-64, and this host's headers have others"
#endif

#include <gpuc/detail/posix_functions.h>

#ifdef __NVCC__
extern "C" {
__device__ int __gpuc_openat(int, const char *, int, mode_t);
__device__ int __gpuc_fcntl(int, int, unsigned long);
__device__ int __gpuc_ioctl(int, unsigned long, void *);
}

inline __device__ int gpuc_openat(int folder, const char *path, int flags, mode_t mode = 0) {
    return __gpuc_openat(folder, path, flags, mode);
}

inline __device__ int gpuc_open(const char *path, int flags, mode_t mode = 0) {
    return __gpuc_openat(AT_FDCWD, path, flags, mode);
}

inline __device__ int gpuc_fcntl(int descriptor, int command, int value = 0) {
    return __gpuc_fcntl(descriptor, command, static_cast<unsigned>(value));
}

inline __device__ int gpuc_fcntl(int descriptor, int command, struct flock *lock) {
    return __gpuc_fcntl(descriptor, command, reinterpret_cast<unsigned long>(lock));
}

inline __device__ int gpuc_ioctl(int descriptor, unsigned long code, void *result) {
    return __gpuc_ioctl(descriptor, code, result);
}
#endif

#endif
#endif
