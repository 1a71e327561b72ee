// Makes one kind of call over and over. Arguments: printf or fflush, and how many times.
//
// build: -O2
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    int thread = __gpu_thread_id_x(), calls = atoi(argv[2]), print = argv[1][0] == 'p';
    for (int call = 0; call < calls; ++call) {
        if (print)
            printf("%d %f %s\n", thread, call * 0.37, "hello");
        else
            fflush(stdout);
    }
}
