// POSIX's calls in a module of gpuc-cc's, whose streams the host buffers.
#include <dirent.h>
#include <fcntl.h>
#include <gpuintrin.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEVICE
#define POSIX(name) name
#include "posix_calls.h"

__gpu_kernel void run(void) {
    int line = use_files(__gpu_thread_id(0), O_RDONLY | O_DIRECTORY);
    if (line) printf("line %d\n", line);
}

/* What a stream has buffered goes to the file that its number has by then. */
__gpu_kernel void leave_open(void) {
    FILE *moved = fopen("first", "w");
    fputs("moved\n", moved);
    dup2(creat("second", 0600), fileno(moved));
    fputs("through a copy\n", fdopen(dup(1), "w"));
}
