/* What <unistd.h> and <getopt.h> share. */
#ifndef _GPUC_GETOPT_CORE_H
#define _GPUC_GETOPT_CORE_H

#include <gpuc/defs.h>

__GPUC_BEGIN

/* The library defines them as thread-local. Here they are plain, since programs declare them again. */
extern char *optarg;
extern int optind, opterr, optopt;

/* As with glibc, the options of a program that asks for POSIX alone end at its first operand. */
#if defined(_POSIX_C_SOURCE) && !defined(_GNU_SOURCE) && !defined(__cplusplus) && !defined(_GPUC_GETOPT_H)
int getopt(int, char *const *, const char *) __asm__("__posix_getopt");
#else
int getopt(int, char *const *, const char *);
#endif

__GPUC_END

#endif
