// A flag that releases nothing is reported with both lines, and one that does is not.
//
// build: -g -O2
// run: --blocks 2 -- release
// seeds: 3
//
// run: --blocks 2 --race-check
// status: 134
// stderr-has: nothing orders this load after another thread's store
// stderr-has: global_race.c:31:
// stderr-has: the earlier store was in block (0,0,0)
// stderr-has: global_race.c:25:
// sim-only: only the simulator finds races
// nvidia-only: AMD's machine code does not show its fences
//
// run: --race-check --schedule lockstep
// status: 125
// stderr-has: --race-check needs the random schedule
// sim-only: a GPU refuses both flags
// nvidia-only: AMD's machine code does not show its fences
#include <gpuintrin.h>

static int data, flag;

static void produce(int value) { data = value; }

int main(int argc, char **argv) {
    (void)argv;
    if (__gpu_block_id_x() != 0) {
        while (!__atomic_load_n(&flag, __ATOMIC_ACQUIRE)) {}
        return data != argc;
    }
    produce(argc);
    if (argc > 1) __atomic_thread_fence(__ATOMIC_RELEASE);
    __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
}
