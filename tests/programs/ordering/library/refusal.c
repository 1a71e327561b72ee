// One thread makes room while another finds that there is none. That verdict must not outlive the
// race. The argument says whether the heap has been found full before.
//
// build: -O2 -g
//
// run: --blocks 2 --heap 256K -- first
// stdout: there is room
// seeds: 24
//
// run: --blocks 2 --heap 256K -- again
// stdout: there is room
// seeds: 8
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 200 << 10 };

static void *volatile held;

// One short block in the middle of the heap is all that stands in the way.
__attribute__((constructor)) static void divide(void) {
    void *volatile before = malloc(MOST / 2);
    held = malloc(256);
    free(before);
}

static int has_room(void) {
    void *volatile block = malloc(MOST);
    int found = block != NULL;
    free(block);
    return found;
}

int main(int argc, char **argv) {
    if (argc != 2 || !held) return 2;
    if (__gpu_block_id_x() == 0) {
        if (argv[1][0] == 'a' && has_room()) return 3;
        free(held);
    } else {
        // The search comes after the free, but nothing orders them.
        for (volatile int step = 0; step < 10000; ++step) {}
        has_room();
    }
}

__attribute__((destructor)) static void finish(void) { puts(has_room() ? "there is room" : "refused"); }
