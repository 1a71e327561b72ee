/* The names that glibc's headers use under _FILE_OFFSET_BITS=64. Offsets have 64 bits in any case. */
#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define LARGE(type, name, parameters, arguments) \
    type name##64 parameters { return name arguments; }

typedef const struct dirent *entry_t;

LARGE(int, alphasort, (entry_t *left, entry_t *right), (left, right))
LARGE(int, creat, (const char *path, mode_t mode), (path, mode))
LARGE(int, fgetpos, (FILE *file, fpos_t *position), (file, position))
LARGE(FILE *, fopen, (const char *path, const char *mode), (path, mode))
LARGE(FILE *, freopen, (const char *path, const char *mode, FILE *file), (path, mode, file))
LARGE(int, fseeko, (FILE *file, off_t offset, int whence), (file, offset, whence))
LARGE(int, fsetpos, (FILE *file, const fpos_t *position), (file, position))
LARGE(int, fstat, (int file, struct stat *to), (file, to))
LARGE(int, fstatat, (int folder, const char *path, struct stat *to, int flags), (folder, path, to, flags))
LARGE(int, fstatvfs, (int file, struct statvfs *to), (file, to))
LARGE(off_t, ftello, (FILE *file), (file))
LARGE(int, ftruncate, (int file, off_t size), (file, size))
LARGE(int, lockf, (int file, int action, off_t size), (file, action, size))
LARGE(off_t, lseek, (int file, off_t offset, int whence), (file, offset, whence))
LARGE(int, lstat, (const char *path, struct stat *to), (path, to))
LARGE(int, mkostemp, (char *name, int flags), (name, flags))
LARGE(int, mkstemp, (char *name), (name))
LARGE(int, mkstemps, (char *name, int suffix), (name, suffix))
LARGE(void *, mmap, (void *at, size_t size, int protection, int flags, int file, off_t offset),
      (at, size, protection, flags, file, offset))
LARGE(int, posix_fadvise, (int file, off_t offset, off_t size, int advice), (file, offset, size, advice))
LARGE(int, posix_fallocate, (int file, off_t offset, off_t size), (file, offset, size))
LARGE(ssize_t, pread, (int file, void *to, size_t size, off_t offset), (file, to, size, offset))
LARGE(ssize_t, pwrite, (int file, const void *from, size_t size, off_t offset), (file, from, size, offset))
LARGE(struct dirent *, readdir, (DIR *folder), (folder))
LARGE(int, scandir, (const char *path, struct dirent ***to, int (*filter)(entry_t), int (*order)(entry_t *, entry_t *)),
      (path, to, filter, order))
LARGE(int, stat, (const char *path, struct stat *to), (path, to))
LARGE(int, statvfs, (const char *path, struct statvfs *to), (path, to))
LARGE(FILE *, tmpfile, (void), ())
LARGE(int, truncate, (const char *path, off_t size), (path, size))

/* Sets `name` to the argument after `last`, if there is one. clang's analyser does not know C23's va_start. */
#define OPTIONAL(type, name, last, is_given) \
    va_list list; \
    __builtin_va_start(list, last); \
    type name = is_given ? va_arg(list, type) : 0; \
    va_end(list)
#define CREATES(flags) ((flags) & O_CREAT || ((flags) & O_TMPFILE) == O_TMPFILE)

int open64(const char *path, int flags, ...) {
    OPTIONAL(mode_t, mode, flags, CREATES(flags));
    return open(path, flags, mode);
}

int openat64(int folder, const char *path, int flags, ...) {
    OPTIONAL(mode_t, mode, flags, CREATES(flags));
    return openat(folder, path, flags, mode);
}

int fcntl64(int file, int command, ...) {
    if (command == F_GETLK || command == F_SETLK || command == F_SETLKW) {
        OPTIONAL(struct flock *, lock, command, 1);
        return fcntl(file, command, lock);
    }
    OPTIONAL(int, value, command, (command == F_DUPFD || command == F_DUPFD_CLOEXEC || command == F_SETFD || command == F_SETFL));
    return fcntl(file, command, value);
}
