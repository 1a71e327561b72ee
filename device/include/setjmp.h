#ifndef _GPUC_SETJMP_H
#define _GPUC_SETJMP_H

#include <gpuc/defs.h>

__GPUC_BEGIN

typedef struct __jmp_buf_tag {
    unsigned long __words[3];
} jmp_buf[1];

int setjmp(jmp_buf) __attribute__((__returns_twice__));
int _setjmp(jmp_buf) __attribute__((__returns_twice__));
__GPUC_NORETURN void longjmp(jmp_buf, int);
#define setjmp(environment) setjmp(environment)

#ifdef __GPUC_POSIX_NAMES
typedef struct __jmp_buf_tag sigjmp_buf[1];

int sigsetjmp(sigjmp_buf, int) __attribute__((__returns_twice__));
__GPUC_NORETURN void _longjmp(jmp_buf, int);
__GPUC_NORETURN void siglongjmp(sigjmp_buf, int);
#define sigsetjmp(environment, saves_mask) sigsetjmp(environment, saves_mask)
#endif

__GPUC_END

#endif
