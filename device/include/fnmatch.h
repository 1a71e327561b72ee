#ifndef _GPUC_FNMATCH_H
#define _GPUC_FNMATCH_H

#include <gpuc/defs.h>

__GPUC_BEGIN

#define FNM_NOMATCH 1

#define FNM_PATHNAME 1
#define FNM_NOESCAPE 2
#define FNM_PERIOD 4
#define FNM_LEADING_DIR 8
#define FNM_CASEFOLD 16
#define FNM_FILE_NAME FNM_PATHNAME

int fnmatch(const char *, const char *, int);

__GPUC_END

#endif
