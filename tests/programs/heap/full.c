// In a full heap, even warps free a block and ask for it again, which must never fail. Odd warps ask
// in vain for more than those frees make room for. Arguments: the two sizes, and the rounds.
//
// run: --threads 64 --blocks 8 --heap 16M -- 1024 2048 4
// stdout: 0 lost, 0 granted
// stderr-has: --heap
// schedules: all
//
// run: --threads 64 --blocks 8 --heap 16M -- 10000 200000 4
// stdout: 0 lost, 0 granted
// stderr-has: --heap
// schedules: all
// seeds: 6
//
// run: --sim-chip h100 --threads 256 --blocks 32 --heap 32M -- 1024 2048 2
// stdout: 0 lost, 0 granted
// sim-only: it chooses the simulated chip
//
// run: --sim-chip h100 --threads 64 --blocks 16 --heap 32M -- 10000 200000 2
// stdout: 0 lost, 0 granted
// sim-only: it chooses the simulated chip
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>

enum { OWNED = 4096 };

static size_t small, other;
static unsigned rounds, lost, granted, owned_count;
static void *volatile owned[OWNED], *volatile kept;

// One block in every few is never freed, so no segment empties and no long hole opens.
__attribute__((constructor)) static void fill(int argc, char **argv) {
    if (argc != 4)
        exit(2);
    small = atol(argv[1]), other = atol(argv[2]), rounds = atoi(argv[3]);
    size_t most = small < 8192 ? 4096 : 1024;
    for (unsigned count = 0; owned_count < most && (kept = malloc(small)); ++count)
        if (count % 4 != 0)
            owned[owned_count++] = kept;
    for (size_t bytes = 128 << 20; bytes > other; bytes /= 2)
        while ((kept = malloc(bytes))) {}
    while ((kept = malloc(small))) {}
}

int main(void) {
    unsigned thread = __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
    unsigned slot = thread / 64 * 32 + thread % 32;
    for (unsigned round = 0; round < rounds; ++round) {
        if (thread / 32 % 2 == 1) {
            void *block = kept = malloc(other);
            if (block)
                __atomic_fetch_add(&granted, 1, __ATOMIC_RELAXED);
        } else if (slot < owned_count) {
            free(owned[slot]);
            if (!(owned[slot] = malloc(small)))
                __atomic_fetch_add(&lost, 1, __ATOMIC_RELAXED);
        }
    }
}

__attribute__((destructor)) static void finish(void) { printf("%u lost, %u granted\n", lost, granted); }
