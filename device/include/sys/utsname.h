#ifndef _GPUC_SYS_UTSNAME_H
#define _GPUC_SYS_UTSNAME_H

#include <gpuc/defs.h>

__GPUC_BEGIN

struct utsname {
    char sysname[65], nodename[65], release[65], version[65], machine[65], domainname[65];
};

int uname(struct utsname *);

__GPUC_END

#endif
