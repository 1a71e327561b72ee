// POSIX's calls in a target region, with the host's headers.
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEVICE
#define POSIX(name) name
#include "posix_calls.h"

int main(int argc, char **) {
    int flags = argc == 1 ? O_RDONLY | O_DIRECTORY : 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(32)
    for (int thread = 0; thread < 40; thread++) {
        int line = use_files(thread, flags);
        if (line) printf("line %d\n", line);
    }
}
