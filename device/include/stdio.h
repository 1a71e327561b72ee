#ifndef _GPUC_STDIO_H
#define _GPUC_STDIO_H

#include <gpuc/defs.h>

#define __need_size_t
#define __need_NULL
#include <stddef.h>

#define EOF (-1)

__GPUC_BEGIN

typedef struct __gpuc_file FILE;

extern FILE *const stdout;
extern FILE *const stderr;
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

int sscanf(const char *__restrict, const char *__restrict, ...) __GPUC_SCANF(2, 3);
int vsscanf(const char *__restrict, const char *__restrict, __builtin_va_list) __GPUC_SCANF(2, 0);

int puts(const char *);
int fputs(const char *__restrict, FILE *__restrict);
int fputc(int, FILE *);
int putc(int, FILE *);
int putchar(int);
int fflush(FILE *);

__GPUC_END

#endif
