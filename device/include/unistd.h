#ifndef _GPUC_UNISTD_H
#define _GPUC_UNISTD_H

#include <gpuc/defs.h>
#include <gpuc/types.h>

#define __need_size_t
#define __need_NULL
#include <stddef.h>

__GPUC_BEGIN

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

extern char **environ;

ssize_t read(int, void *, size_t);
ssize_t write(int, const void *, size_t);
off_t lseek(int, off_t, int);
int close(int);
int isatty(int);
int unlink(const char *);

unsigned sleep(unsigned);
int usleep(useconds_t);

__GPUC_END

#endif
