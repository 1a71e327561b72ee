// main runs once on every thread of a three-dimensional grid, and the status is the OR of them all.
//
// run: --threads-x 5 --threads-y 3 --threads-z 4 --blocks-x 2 --blocks-y 3 --blocks-z 2
// status: 31
// stdout: 720 threads
//
// run: --threads-x 5 --threads-y 3 --threads-z 4 --blocks-x 2 --blocks-y 3 --blocks-z 2 -- abort
// status: 134
// stderr-has: block (1,2,1) thread (4,1,3) called abort()
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>

static int threads;

__attribute__((destructor)) static void report(void) { printf("%d threads\n", threads); }

int main(int argc, char **argv) {
    (void)argv;
    __atomic_fetch_add(&threads, 1, __ATOMIC_RELAXED);
    if (argc > 1 && __gpu_block_id_x() == 1 && __gpu_block_id_y() == 2 && __gpu_block_id_z() == 1 &&
        __gpu_thread_id_x() == 4 && __gpu_thread_id_y() == 1 && __gpu_thread_id_z() == 3)
        abort();
    return 1 << __gpu_thread_id_x();
}
