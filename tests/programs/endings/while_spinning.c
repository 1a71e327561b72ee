// One thread ends the program while all the others spin, and nothing that was printed is lost.
//
// run: --threads 64 --blocks 4 -- exit
// status: 42
// verify: counted 256
// stdout-has: handler
// order: any
// schedules: all
//
// run: --threads 64 --blocks 4 -- _Exit
// status: 7
// verify: counted 256
// order: any
//
// run: --threads 64 --blocks 4 -- abort
// status: 134
// verify: counted 256
// stderr-has: block (3,0,0) thread (32,0,0) called abort()
// order: any
// schedules: all
//
// run: --threads 64 --blocks 4 -- check
// status: 134
// verify: counted 256
// stderr-has: while_spinning.c:76: main: block (3,0,0) thread (32,0,0): Assertion `argc == 1' failed.
// order: any
// schedules: all
//
// run: --threads 64 --blocks 4 -- trap
// status: 134
// verify: counted 256
// stderr-has: trap
// sim-stderr-has: block (3,0,0) thread (32,0,0)
// order: any
//
// run: --threads 64 --blocks 4 -- null
// status: 134
// verify: counted 256
// sim-stderr-has: block (3,0,0) thread (32,0,0)
// order: any
//
// run: --threads 64 --blocks 4 --timeout 2 -- loop
// status: 124
// verify: counted 256
// stderr-has: timed out after 2 s
// sim-stderr-has: main
// order: any
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "../grid.h"

static unsigned printed;
static volatile unsigned long rounds;
static int *volatile null;

static void handler(void) { puts("handler"); }

int main(int argc, char **argv) {
    printf("line %u\n", grid_index());
    __atomic_fetch_add(&printed, 1, __ATOMIC_RELAXED);
    __gpu_sync_threads();
    /* A whole wave of 64 waits, so that the lane which ends is not held up by the others. */
    if (grid_index() >= 192) {
        while (__atomic_load_n(&printed, __ATOMIC_RELAXED) != grid_size()) {
        }
        if (grid_index() != 224)
            return 0;
        char how = argv[1][0];
        if (how == 'e')
            atexit(handler), exit(256 + 42);
        if (how == '_')
            _Exit(7);
        if (how == 'c')
            assert(argc == 1);
        if (how == 'a')
            abort();
        if (how == 't')
            __builtin_trap();
        if (how == 'n')
            *null = 1;
    }
    for (;;)
        ++rounds;
}
