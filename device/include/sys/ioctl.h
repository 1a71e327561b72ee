#ifndef _GPUC_SYS_IOCTL_H
#define _GPUC_SYS_IOCTL_H

#include <gpuc/defs.h>

__GPUC_BEGIN

/* Any other code fails with ENOTTY. */
#define TIOCGWINSZ 0x5413
#define FIONREAD 0x541B

struct winsize {
    unsigned short ws_row, ws_col, ws_xpixel, ws_ypixel;
};

int ioctl(int, unsigned long, ...);

__GPUC_END

#endif
