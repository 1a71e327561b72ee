#ifndef _GPUC_DLFCN_H
#define _GPUC_DLFCN_H

#include <gpuc/defs.h>

__GPUC_BEGIN

#define RTLD_LOCAL 0
#define RTLD_LAZY 1
#define RTLD_NOW 2
#define RTLD_GLOBAL 0x100
#define RTLD_DEFAULT ((void *)0)

/* A program is linked as a whole, so each of these fails, and dlerror says why. */
void *dlopen(const char *, int);
void *dlsym(void *__restrict, const char *__restrict);
int dlclose(void *);
char *dlerror(void);

__GPUC_END

#endif
