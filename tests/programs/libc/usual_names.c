// Names that programs take from these five headers without a thought, since glibc gives them.
// run:
// compare: host
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/types.h>
#include <unistd.h>

int main(void) {
    void *volatile functions[] = {_exit, setenv, putenv, mkstemp, fmemopen, dprintf, flockfile, lrand48, getopt, dup};
    va_list *list = NULL;
    printf("%zu %zu %d %d %d\n", sizeof(int8_t), sizeof(pid_t), PATH_MAX, MB_LEN_MAX, functions[9] && !list);
}
