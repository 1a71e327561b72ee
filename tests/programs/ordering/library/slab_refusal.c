// One thread finds that a heap of slabs is full, and another then frees a block, with nothing to order
// them. That block must be found again.
//
// build: -O2 -g
//
// run: --blocks 2 --heap 256K
// stdout: there is room
// seeds: 40
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>

enum { BYTES = 128 };

static void *volatile held, *volatile taken;

// It leaves the heap full, with a note that the held block's slab has had room. A search tries another
// slab first.
__attribute__((constructor)) static void fill(void) {
    void *last = NULL;
    held = malloc(BYTES);
    while ((taken = malloc(BYTES))) last = taken;
    free(held);
    held = malloc(BYTES);
    free(last);
    taken = malloc(BYTES);
}

int main(void) {
    if (!held) return 2;
    if (__gpu_block_id_x() == 0) {
        taken = malloc(BYTES);
    } else {
        for (volatile int step = 0; step < 10000; ++step) {}
        free(held);
    }
}

__attribute__((destructor)) static void finish(void) {
    if (!taken) taken = malloc(BYTES);
    puts(taken ? "there is room" : "refused");
}
