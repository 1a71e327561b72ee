/* What `system` returns. */
#ifndef _GPUC_SYS_WAIT_H
#define _GPUC_SYS_WAIT_H

#define WTERMSIG(status) ((status) & 0x7f)
#define WEXITSTATUS(status) (((status) >> 8) & 0xff)
#define WIFEXITED(status) (WTERMSIG(status) == 0)
#define WIFSIGNALED(status) (WTERMSIG(status) != 0)

#endif
