// run: --threads 64
// status: 124
// stdout: waiting
// sim-stderr-has: wait_for_nothing
// sim-only: a GPU cannot tell a deadlock from a long wait
// schedules: all
#include <stdio.h>

#include "../grid.h"

int flag;

__attribute__((noinline)) static void wait_for_nothing(void) {
    while (!__atomic_load_n(&flag, __ATOMIC_RELAXED)) {
    }
}

int main(int argc, char **argv) {
    (void)argv;
    if (argc > 1)
        flag = 1;
    if (grid_index() == 0)
        puts("waiting");
    __gpu_sync_threads();
    wait_for_nothing();
}
