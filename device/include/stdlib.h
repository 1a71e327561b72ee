#ifndef _GPUC_STDLIB_H
#define _GPUC_STDLIB_H

#include <gpuc/defs.h>
#include <gpuc/locale_t.h>
#ifdef __GPUC_POSIX_NAMES
#include <sys/wait.h>
#endif
#ifdef __GPUC_MISC_NAMES
#include <alloca.h>
#include <gpuc/posix_types.h>
#endif

#define __need_size_t
#define __need_wchar_t
#define __need_NULL
#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define MB_CUR_MAX ((size_t)4)

__GPUC_BEGIN

typedef struct {
    int quot, rem;
} div_t;

typedef struct {
    long quot, rem;
} ldiv_t;

typedef struct {
    long long quot, rem;
} lldiv_t;

int abs(int);
div_t div(int, int);
long labs(long);
ldiv_t ldiv(long, long);
long long llabs(long long);
lldiv_t lldiv(long long, long long);

void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void qsort_r(void *, size_t, size_t, int (*)(const void *, const void *, void *), void *);
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));

int rand(void);
void srand(unsigned);
int rand_r(unsigned *);
#ifdef __GPUC_POSIX_NAMES
long random(void);
void srandom(unsigned);
#endif

#if defined(__GPUC_POSIX_NAMES) && !defined(__GPUC_LISTING_FOR_CUDA)
double drand48(void);
long lrand48(void);
long mrand48(void);
double erand48(unsigned short[3]);
long nrand48(unsigned short[3]);
long jrand48(unsigned short[3]);
void srand48(long);
unsigned short *seed48(unsigned short[3]);
void lcong48(unsigned short[7]);

int setenv(const char *, const char *, int);
int unsetenv(const char *);
int putenv(char *);
int clearenv(void);
#endif

char *getenv(const char *);
int system(const char *);
size_t memalignment(const void *);

#ifdef __GPUC_POSIX_NAMES
char *realpath(const char *__restrict, char *__restrict);
int mkstemp(char *);
int mkostemp(char *, int);
int mkstemps(char *, int);
char *mkdtemp(char *);
#endif

int mblen(const char *, size_t);
int mbtowc(wchar_t *__restrict, const char *__restrict, size_t);
int wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *__restrict, const char *__restrict, size_t);
size_t wcstombs(char *__restrict, const wchar_t *__restrict, size_t);

int atoi(const char *);
long atol(const char *);
long long atoll(const char *);
double atof(const char *);
long strtol(const char *__restrict, char **__restrict, int);
long long strtoll(const char *__restrict, char **__restrict, int);
unsigned long strtoul(const char *__restrict, char **__restrict, int);
unsigned long long strtoull(const char *__restrict, char **__restrict, int);
float strtof(const char *__restrict, char **__restrict);
double strtod(const char *__restrict, char **__restrict);
long double strtold(const char *__restrict, char **__restrict);

long strtol_l(const char *__restrict, char **__restrict, int, locale_t);
long long strtoll_l(const char *__restrict, char **__restrict, int, locale_t);
unsigned long strtoul_l(const char *__restrict, char **__restrict, int, locale_t);
unsigned long long strtoull_l(const char *__restrict, char **__restrict, int, locale_t);
float strtof_l(const char *__restrict, char **__restrict, locale_t);
double strtod_l(const char *__restrict, char **__restrict, locale_t);
long double strtold_l(const char *__restrict, char **__restrict, locale_t);

__GPUC_NORETURN void abort(void);
__GPUC_NORETURN void exit(int);
__GPUC_NORETURN void quick_exit(int);
__GPUC_NORETURN void _Exit(int);
int atexit(void (*)(void));
int at_quick_exit(void (*)(void));

void *malloc(size_t) __attribute__((__malloc__, __alloc_size__(1)));
void *calloc(size_t, size_t) __attribute__((__malloc__, __alloc_size__(1, 2)));
void *realloc(void *, size_t) __attribute__((__alloc_size__(2)));
void *reallocarray(void *, size_t, size_t) __attribute__((__alloc_size__(2, 3)));
void *aligned_alloc(size_t, size_t) __attribute__((__malloc__, __alloc_size__(2)));
int posix_memalign(void **, size_t, size_t);
void free(void *);
void free_sized(void *, size_t);
void free_aligned_sized(void *, size_t, size_t);

__GPUC_END

#endif
