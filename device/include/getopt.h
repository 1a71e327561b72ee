#ifndef _GPUC_GETOPT_H
#define _GPUC_GETOPT_H

#include <gpuc/getopt.h>

__GPUC_BEGIN

#define no_argument 0
#define required_argument 1
#define optional_argument 2

struct option {
    const char *name;
    int has_arg;
    int *flag;
    int val;
};

int getopt_long(int, char *const *, const char *, const struct option *, int *);
int getopt_long_only(int, char *const *, const char *, const struct option *, int *);

__GPUC_END

#endif
