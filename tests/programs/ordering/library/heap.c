// Threads reuse each other's blocks, with nothing but the heap to order them. An earlier owner's
// store that lands late damages a block. Arguments: the rounds, and two sizes to choose between.
//
// build: -O2 -g
//
// Few slabs, whose freed blocks are taken again at once:
// run: --threads 40 --blocks 12 --heap 1M -- 10 64 64
// stdout: 0 damaged
// seeds: 3
//
// Slabs that empty, and are formed again for another size:
// run: --threads 3 --blocks 8 --heap 1M -- 40 256 512
// stdout: 0 damaged
// seeds: 3
//
// Warps that lose a race for blocks, and give back what they have reserved. Few seeds show that:
// run: --threads 4 --blocks 60 --heap 1M -- 2 512 512
// stdout: 0 damaged
// seeds: 8
//
// run: --threads 3 --blocks 12 --heap 1M -- 2 512 512
// stdout: 0 damaged
// seeds: 24
//
// run: --threads 4 --blocks 60 --heap 1M --race-check --seed 106 -- 2 512 512
// stdout: 0 damaged
// sim-only: this seed shows the fence in undo_reserve
// nvidia-only: AMD's machine code does not show its fences
//
// run: --threads 3 --blocks 12 --heap 1M --race-check --seed 671 -- 2 512 512
// stdout: 0 damaged
// sim-only: this seed shows that fence's scope
// nvidia-only: AMD's machine code does not show its fences
//
// Large blocks, alone and by turns with slabs:
// run: --threads 4 --blocks 6 --heap 1M -- 20 1024 1536
// stdout: 0 damaged
// seeds: 3
//
// run: --threads 3 --blocks 4 --heap 1M -- 40 512 2048
// stdout: 0 damaged
// seeds: 3
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../grid.h"

static unsigned damaged;
static void *volatile ballast;

// A heap that is nearly full reuses freed blocks soonest.
__attribute__((constructor)) static void fill(void) { ballast = malloc(880 << 10); }

// It stores to words that blocks of every size have in common, and says whether it reads them back.
static int keeps(uint64_t *block, size_t bytes, uint64_t value) {
    size_t words = bytes / 8, stride = bytes < 128 ? 4 : 16;
    for (size_t word = 0; word < words; word += stride) block[word] = value;
    __asm__ volatile("" : : "r"(block) : "memory");
    int is_intact = 1;
    for (size_t word = 0; word < words; word += stride) is_intact &= block[word] == value;
    return is_intact;
}

int main(int argc, char **argv) {
    if (argc != 4 || !ballast) return 2;
    const unsigned rounds = atoi(argv[1]), sizes[2] = {atoi(argv[2]), atoi(argv[3])};
    for (unsigned round = 0; round < rounds; ++round) {
        size_t bytes = sizes[(round + __gpu_block_id_x()) / 2 % 2];
        uint64_t *block = malloc(bytes), value = (uint64_t)round << 32 | grid_index();
        if (!block) continue;
        int is_intact = keeps(block, bytes, value);
        uint64_t *grown = bytes > 512 && round % 4 == 0 ? realloc(block, bytes + 256) : NULL;
        if (grown) block = grown, is_intact &= keeps(block, bytes + 256, ~value);
        if (!is_intact) __atomic_fetch_add(&damaged, 1, __ATOMIC_RELAXED);
        free(block);
    }
}

__attribute__((destructor)) static void finish(void) { printf("%u damaged\n", damaged); }
