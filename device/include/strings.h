#ifndef _GPUC_STRINGS_H
#define _GPUC_STRINGS_H

#include <gpuc/defs.h>

#define __need_size_t
#include <stddef.h>

__GPUC_BEGIN

int bcmp(const void *, const void *, size_t);
void bcopy(const void *, void *, size_t);
void bzero(void *, size_t);
char *index(const char *, int);
char *rindex(const char *, int);
int strcasecmp(const char *, const char *);
int strncasecmp(const char *, const char *, size_t);
int ffs(int);
int ffsl(long);
int ffsll(long long);

__GPUC_END

#endif
