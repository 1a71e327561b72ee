#ifndef _GPUC_STDLIB_H
#define _GPUC_STDLIB_H

#include <gpuc/defs.h>

#define __need_size_t
#define __need_wchar_t
#define __need_NULL
#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

__GPUC_BEGIN

__GPUC_NORETURN void abort(void);
__GPUC_NORETURN void exit(int);
__GPUC_NORETURN void quick_exit(int);
__GPUC_NORETURN void _Exit(int);
int atexit(void (*)(void));
int at_quick_exit(void (*)(void));

__GPUC_END

#endif
