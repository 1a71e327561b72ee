// Each thread prints as many lines as its argument says, and allocates for each.
//
// build: -O2
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    for (int line = argc == 2 ? atoi(argv[1]) : 0; line > 0; line--) {
        void *volatile block = malloc(64);
        printf("%u %d\n", __gpu_thread_id_x(), line);
        free(block);
    }
}
