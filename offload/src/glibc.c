/* The names that glibc's headers put into an OpenMP target region. */
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int __gpuc_vprintf(const char *, va_list);

/* <ctype.h> indexes tables from -128 to 255. Its class bits are those of a big-endian short. */
#define IN(c, first, last) ((c) >= (first) && (c) <= (last))
#define UPPER(c) IN(c, 'A', 'Z')
#define LOWER(c) IN(c, 'a', 'z')
#define DIGIT(c) IN(c, '0', '9')
#define ALNUM(c) (UPPER(c) || LOWER(c) || DIGIT(c))
#define CLASSES(c) \
    (UPPER(c) << 8 | LOWER(c) << 9 | (UPPER(c) || LOWER(c)) << 10 | DIGIT(c) << 11 | \
     (DIGIT(c) || IN(c, 'A', 'F') || IN(c, 'a', 'f')) << 12 | (IN(c, '\t', '\r') || (c) == ' ') << 13 | \
     IN(c, ' ', '~') << 14 | IN(c, '!', '~') << 15 | ((c) == ' ' || (c) == '\t') | (IN(c, 0, 31) || (c) == 127) << 1 | \
     (IN(c, '!', '~') && !ALNUM(c)) << 2 | ALNUM(c) << 3)
/* As in glibc, a negative `char` other than EOF maps to its unsigned value. */
#define UNCHANGED(c) ((c) < EOF ? (c) + 256 : (c))
#define TO_LOWER(c) (UPPER(c) ? (c) - 'A' + 'a' : UNCHANGED(c))
#define TO_UPPER(c) (LOWER(c) ? (c) - 'a' + 'A' : UNCHANGED(c))

#define FOUR(f, c) f(c), f(c + 1), f(c + 2), f(c + 3)
#define SIXTEEN(f, c) FOUR(f, c), FOUR(f, c + 4), FOUR(f, c + 8), FOUR(f, c + 12)
#define SIXTY_FOUR(f, c) SIXTEEN(f, c), SIXTEEN(f, c + 16), SIXTEEN(f, c + 32), SIXTEEN(f, c + 48)
#define TABLE(name, type, f) \
    const type *const *name(void) { \
        static const type table[] = {SIXTY_FOUR(f, -128), SIXTY_FOUR(f, -64), SIXTY_FOUR(f, 0), \
                                     SIXTY_FOUR(f, 64),   SIXTY_FOUR(f, 128), SIXTY_FOUR(f, 192)}; \
        static const type *const zero = table + 128; \
        return &zero; \
    }

TABLE(__ctype_b_loc, unsigned short, CLASSES)
TABLE(__ctype_tolower_loc, int, TO_LOWER)
TABLE(__ctype_toupper_loc, int, TO_UPPER)

/* Defines a variadic function, whose last named parameter is `format`, by a call that takes its `list`. */
#define VARIADIC(name, parameters, call) \
    int name parameters { \
        va_list list; \
        va_start(list, format); \
        int result = call; \
        va_end(list); \
        return result; \
    }

/* A newer standard's version of a function. */
VARIADIC(__isoc99_scanf, (const char *format, ...), vscanf(format, list))
VARIADIC(__isoc23_scanf, (const char *format, ...), vscanf(format, list))
VARIADIC(__isoc99_fscanf, (FILE *file, const char *format, ...), vfscanf(file, format, list))
VARIADIC(__isoc23_fscanf, (FILE *file, const char *format, ...), vfscanf(file, format, list))
VARIADIC(__isoc99_sscanf, (const char *text, const char *format, ...), vsscanf(text, format, list))
VARIADIC(__isoc23_sscanf, (const char *text, const char *format, ...), vsscanf(text, format, list))

#define C23_INTEGER(type, name) \
    type __isoc23_##name(const char *text, char **end, int base) { return name(text, end, base); }

C23_INTEGER(long, strtol)
C23_INTEGER(long long, strtoll)
C23_INTEGER(unsigned long, strtoul)
C23_INTEGER(unsigned long long, strtoull)
C23_INTEGER(intmax_t, strtoimax)
C23_INTEGER(uintmax_t, strtoumax)

/* What _FORTIFY_SOURCE calls. `room` is the size of the destination, as far as the compiler knows it. */
static void need(size_t bytes, size_t room) {
    if (bytes > room) {
        fputs("buffer overflow detected\n", stderr);
        abort();
    }
}

int __vsnprintf_chk(char *to, size_t size, int, size_t room, const char *format, va_list list) {
    need(size, room);
    return vsnprintf(to, size, format, list);
}

int __vsprintf_chk(char *to, int, size_t room, const char *format, va_list list) {
    int length = vsnprintf(to, room, format, list);
    need(length + 1L, room);
    return length;
}

int __vprintf_chk(int, const char *format, va_list list) {
    return __gpuc_vprintf(format, list);
}

int __vfprintf_chk(FILE *file, int, const char *format, va_list list) {
    return vfprintf(file, format, list);
}

VARIADIC(__printf_chk, (int, const char *format, ...), __gpuc_vprintf(format, list))
VARIADIC(__fprintf_chk, (FILE *file, int, const char *format, ...), vfprintf(file, format, list))
VARIADIC(__sprintf_chk, (char *to, int flag, size_t room, const char *format, ...),
         __vsprintf_chk(to, flag, room, format, list))
VARIADIC(__snprintf_chk, (char *to, size_t size, int flag, size_t room, const char *format, ...),
         __vsnprintf_chk(to, size, flag, room, format, list))

#define CHECKED(type, name, parameters, bytes, arguments) \
    type __##name##_chk parameters { \
        need(bytes, room); \
        return name arguments; \
    }

CHECKED(void *, memcpy, (void *to, const void *from, size_t size, size_t room), size, (to, from, size))
CHECKED(void *, memmove, (void *to, const void *from, size_t size, size_t room), size, (to, from, size))
CHECKED(void *, memset, (void *to, int byte, size_t size, size_t room), size, (to, byte, size))
CHECKED(char *, strcpy, (char *to, const char *from, size_t room), strlen(from) + 1, (to, from))
CHECKED(char *, stpcpy, (char *to, const char *from, size_t room), strlen(from) + 1, (to, from))
CHECKED(char *, strncpy, (char *to, const char *from, size_t size, size_t room), size, (to, from, size))
CHECKED(char *, strcat, (char *to, const char *from, size_t room), strlen(to) + strlen(from) + 1, (to, from))
CHECKED(char *, strncat, (char *to, const char *from, size_t size, size_t room), strlen(to) + strnlen(from, size) + 1,
        (to, from, size))
/* NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): a negative size is for fgets to refuse. */
CHECKED(char *, fgets, (char *to, size_t room, int size, FILE *file), size < 0 ? 0 : (size_t)size, (to, size, file))
CHECKED(size_t, fread, (void *to, size_t room, size_t size, size_t count, FILE *file),
        size != 0 && count > SIZE_MAX / size ? SIZE_MAX : size * count, (to, size, count, file))
CHECKED(ssize_t, read, (int file, void *to, size_t size, size_t room), size, (file, to, size))
CHECKED(ssize_t, pread, (int file, void *to, size_t size, off_t at, size_t room), size, (file, to, size, at))
CHECKED(ssize_t, readlink, (const char *path, char *to, size_t size, size_t room), size, (path, to, size))
CHECKED(ssize_t, readlinkat, (int folder, const char *path, char *to, size_t size, size_t room), size,
        (folder, path, to, size))
CHECKED(char *, getcwd, (char *to, size_t size, size_t room), size, (to, size))
CHECKED(char *, realpath, (const char *path, char *to, size_t room), PATH_MAX, (path, to))
CHECKED(int, gethostname, (char *to, size_t size, size_t room), size, (to, size))

ssize_t __pread64_chk(int file, void *to, size_t size, off_t at, size_t room) {
    return __pread_chk(file, to, size, at, room);
}

/* A call with no permissions, whose flags are not constant. */
int __openat_2(int folder, const char *path, int flags) {
    if (flags & O_CREAT) {
        fputs("invalid open call: O_CREAT without permissions\n", stderr);
        abort();
    }
    return openat(folder, path, flags, 0);
}

int __openat64_2(int folder, const char *path, int flags) {
    return __openat_2(folder, path, flags);
}

int __open_2(const char *path, int flags) {
    return __openat_2(AT_FDCWD, path, flags);
}

int __open64_2(const char *path, int flags) {
    return __openat_2(AT_FDCWD, path, flags);
}

/* glibc's name for the POSIX form, which is the library's `strerror_r`. */
int __xpg_strerror_r(int number, char *to, size_t size) {
    return strerror_r(number, to, size);
}
