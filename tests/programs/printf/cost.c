// A full warp's call waits for nothing, and takes one atomic.
//
// run: --threads 256 --blocks 128
// stdout-has: 32767 16383.500000 hello
// stats: host_waits <= 0
// stats: device_atomics <= 1024
// stats: host_reads <= 0
// order: any
#include <stdio.h>

#include "../grid.h"

int main(void) { printf("%d %f %s\n", grid_index(), grid_index() * 0.5, "hello"); }
