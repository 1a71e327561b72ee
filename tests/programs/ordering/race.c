// A missing barrier is reported with both lines, and code that has its barriers is not.
//
// build: -g -O2
// run: --threads 128 -- with-barrier
// stdout: 127 and 7
// seeds: 3
//
// run: --threads 128 --schedule random
// status: 134
// stderr-has: data race at offset
// nvidia-stderr-has: of the shared variable `values`
// stderr-has: race.c:24:
// stderr-has: race.c:26:
// sim-only: only the simulator finds races
#include <gpuintrin.h>
#include <stdio.h>

static __gpu_local unsigned values[128] __attribute__((loader_uninitialized));
static __gpu_local unsigned first __attribute__((loader_uninitialized));
static volatile unsigned results[128][2];

int main(int argc, char **argv) {
    const unsigned thread = __gpu_thread_id_x();
    values[thread] = thread;
    if (argc > 1) __gpu_sync_threads();
    results[thread][0] = values[127 - thread];

    // LLVM makes every thread load `first`, and then drops the value in all but one.
    if (thread == 0) first = argc;
    __asm__ volatile("" : : "r"(argv) : "memory");
    results[thread][1] = thread == 0 ? first * 3 + 1 : 0;
    if (thread == 0) printf("%u and %u\n", results[0][0], results[0][1]);
}
