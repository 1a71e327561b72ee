#ifndef _GPUC_STDIO_H
#define _GPUC_STDIO_H

#include <gpuc/defs.h>
#include <gpuc/types.h>

#define __need_size_t
#define __need_NULL
#include <stddef.h>
#ifdef __GPUC_POSIX_NAMES
#define __need_va_list
#include <stdarg.h>
#endif

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define L_tmpnam 32
#define TMP_MAX 2147483647
#ifdef __GPUC_POSIX_NAMES
#define P_tmpdir "/tmp"
#endif

#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

__GPUC_BEGIN

typedef struct __gpuc_file FILE;

typedef struct {
    off_t __offset;
} fpos_t;

extern FILE *const stdin;
extern FILE *const stdout;
extern FILE *const stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

int printf(const char *__restrict, ...) __GPUC_PRINTF(1, 2);
int fprintf(FILE *__restrict, const char *__restrict, ...) __GPUC_PRINTF(2, 3);
int vprintf(const char *__restrict, __builtin_va_list) __GPUC_PRINTF(1, 0);
int vfprintf(FILE *__restrict, const char *__restrict, __builtin_va_list) __GPUC_PRINTF(2, 0);

int sprintf(char *__restrict, const char *__restrict, ...) __GPUC_PRINTF(2, 3);
int snprintf(char *__restrict, size_t, const char *__restrict, ...) __GPUC_PRINTF(3, 4);
int asprintf(char **__restrict, const char *__restrict, ...) __GPUC_PRINTF(2, 3);
int vsprintf(char *__restrict, const char *__restrict, __builtin_va_list) __GPUC_PRINTF(2, 0);
int vsnprintf(char *__restrict, size_t, const char *__restrict, __builtin_va_list) __GPUC_PRINTF(3, 0);
int vasprintf(char **__restrict, const char *__restrict, __builtin_va_list) __GPUC_PRINTF(2, 0);

int scanf(const char *__restrict, ...) __GPUC_SCANF(1, 2);
int fscanf(FILE *__restrict, const char *__restrict, ...) __GPUC_SCANF(2, 3);
int vscanf(const char *__restrict, __builtin_va_list) __GPUC_SCANF(1, 0);
int vfscanf(FILE *__restrict, const char *__restrict, __builtin_va_list) __GPUC_SCANF(2, 0);
int sscanf(const char *__restrict, const char *__restrict, ...) __GPUC_SCANF(2, 3);
int vsscanf(const char *__restrict, const char *__restrict, __builtin_va_list) __GPUC_SCANF(2, 0);

int puts(const char *);
int fputs(const char *__restrict, FILE *__restrict);
int fputc(int, FILE *);
int putc(int, FILE *);
int putchar(int);
int putc_unlocked(int, FILE *);
int putchar_unlocked(int);
size_t fwrite(const void *__restrict, size_t, size_t, FILE *__restrict);
void perror(const char *);
int fflush(FILE *);

int fgetc(FILE *);
int getc(FILE *);
int getchar(void);
int getc_unlocked(FILE *);
int getchar_unlocked(void);
int ungetc(int, FILE *);
char *fgets(char *__restrict, int, FILE *__restrict);
size_t fread(void *__restrict, size_t, size_t, FILE *__restrict);
#ifdef __GPUC_POSIX_NAMES
ssize_t getline(char **__restrict, size_t *__restrict, FILE *__restrict);
ssize_t getdelim(char **__restrict, size_t *__restrict, int, FILE *__restrict);
#endif

#if defined(__GPUC_POSIX_NAMES) && !defined(__GPUC_LISTING_FOR_CUDA)
int dprintf(int, const char *__restrict, ...) __GPUC_PRINTF(2, 3);
int vdprintf(int, const char *__restrict, __builtin_va_list) __GPUC_PRINTF(2, 0);
FILE *fmemopen(void *__restrict, size_t, const char *__restrict);
FILE *open_memstream(char **, size_t *);

void flockfile(FILE *);
int ftrylockfile(FILE *);
void funlockfile(FILE *);

/* A program that reaches one of these gets a link error, which says why. */
FILE *popen(const char *, const char *);
int pclose(FILE *);
#endif

#if defined(__GPUC_MISC_NAMES) && !defined(__GPUC_LISTING_FOR_CUDA)
void clearerr_unlocked(FILE *);
int feof_unlocked(FILE *);
int ferror_unlocked(FILE *);
int fflush_unlocked(FILE *);
int fgetc_unlocked(FILE *);
char *fgets_unlocked(char *__restrict, int, FILE *__restrict);
int fileno_unlocked(FILE *);
int fputc_unlocked(int, FILE *);
int fputs_unlocked(const char *__restrict, FILE *__restrict);
size_t fread_unlocked(void *__restrict, size_t, size_t, FILE *__restrict);
size_t fwrite_unlocked(const void *__restrict, size_t, size_t, FILE *__restrict);
#endif

FILE *fopen(const char *__restrict, const char *__restrict);
FILE *freopen(const char *__restrict, const char *__restrict, FILE *__restrict);
FILE *fdopen(int, const char *);
FILE *tmpfile(void);
int fclose(FILE *);
int fileno(FILE *);
int setvbuf(FILE *__restrict, char *__restrict, int, size_t);
void setbuf(FILE *__restrict, char *__restrict);

int fseek(FILE *, long, int);
int fseeko(FILE *, off_t, int);
long ftell(FILE *);
off_t ftello(FILE *);
int fgetpos(FILE *__restrict, fpos_t *__restrict);
int fsetpos(FILE *, const fpos_t *);
void rewind(FILE *);

int feof(FILE *);
int ferror(FILE *);
void clearerr(FILE *);

int remove(const char *);
int rename(const char *, const char *);
#ifdef __GPUC_POSIX_NAMES
int renameat(int, const char *, int, const char *);
#endif
char *tmpnam(char *);

__GPUC_END

#endif
