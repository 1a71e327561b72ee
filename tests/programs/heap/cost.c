// What a full warp's calls cost, this program's own instructions included. The bounds are 2 atomics
// and 150 instructions for each call, over 32 warps and over 3,200. The small run gets 350 more
// for the kernels that start and end a program.
//
// build: -O2
// run: --threads 256 --blocks 4
// stats: device_atomics <= 64
// nvidia-stats: warp_instructions <= 5150
// stats: host_waits <= 0
// sim-only: only the simulator counts
//
// run: --threads 256 --blocks 400
// stats: device_atomics <= 6400
// nvidia-stats: warp_instructions <= 480000
// stats: heap_peak_bytes <= 7000000
// sim-only: only the simulator counts
//
// run: --threads 256 --blocks 400 -- and-free
// stats: device_atomics <= 12800
// nvidia-stats: warp_instructions <= 960000
// stats: host_waits <= 0
// sim-only: only the simulator counts
#include <stdlib.h>

static void *volatile kept;

int main(int argc, char **argv) {
    (void)argv;
    void *block = malloc(64);
    kept = block;
    if (argc > 1)
        free(block);
}
