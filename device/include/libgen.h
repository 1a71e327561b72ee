#ifndef _GPUC_LIBGEN_H
#define _GPUC_LIBGEN_H

#include <gpuc/defs.h>

__GPUC_BEGIN

char *basename(char *);
char *dirname(char *);

__GPUC_END

#endif
