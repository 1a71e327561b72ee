// Threads allocate mixed sizes, fill them, and swap them through shared slots, so that most blocks
// are checked and freed by another thread. At the end 90% of the heap must be free in one piece.
// Arguments: a seed, the rounds, the largest size's logarithm, and the heap's size in KiB.
//
// run: --threads 128 --blocks 12 --heap 64M -- 1 6 14 65536
// stdout: 0 damaged, none failed, 90% in one block
// schedules: all
//
// run: --threads 75 --blocks 9 --heap 1M -- 2 8 14 1024
// stdout: 0 damaged, some failed, 90% in one block
// stderr-has: --heap
// schedules: all
//
// run: --threads 256 --blocks 8 --heap 8M -- 3 12 6 8192
// stdout: 0 damaged, none failed, 90% in one block
// schedules: all
//
// run: --threads 64 --blocks 4 --heap 32M --heap-check -- 4 6 14 32768
// stdout: 0 damaged, none failed, 90% in one block
// schedules: all
//
// run: --threads 256 --blocks 2048 --heap 2G -- 5 20 13 2097152
// stdout: 0 damaged, none failed, 90% in one block
// gpu-only: it makes ten million calls
//
// run: --threads 256 --blocks 1024 --heap 32M -- 6 10 12 32768
// stdout: 0 damaged, some failed, 90% in one block
// stderr-has: --heap
// gpu-only: only a GPU holds enough threads at once to exhaust this heap
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "../grid.h"

enum { MOST_SLOTS = 1 << 18, FULLY_FILLED_WORDS = 32 };

// A block's first word is its length in words, and the others follow from it and its address.
static uint64_t *slots[MOST_SLOTS];
static unsigned damaged, failed, finished_blocks;
static size_t heap_bytes;

static uint32_t next(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*state ^ *state >> 29) >> 32);
}

// Every word at each end of a block, and between them words at a stride.
static size_t after(size_t word, size_t words) {
    int inside = word >= FULLY_FILLED_WORDS && word + 2 * FULLY_FILLED_WORDS < words;
    return word + (inside ? FULLY_FILLED_WORDS : 1);
}

static uint64_t pattern(uint64_t *block, size_t word, size_t words) { return (uintptr_t)block * 31 + word + (words << 40); }

static void fill(uint64_t *block, size_t words) {
    block[0] = words;
    for (size_t word = 1; word < words; word = after(word, words))
        block[word] = pattern(block, word, words);
}

static void check_and_free(uint64_t *block) {
    if (!block)
        return;
    size_t words = block[0];
    int bad = (uintptr_t)block % 16 != 0 || words == 0 || words > 1 << 20;
    for (size_t word = 1; !bad && word < words; word = after(word, words))
        bad = block[word] != pattern(block, word, words);
    if (bad)
        __atomic_fetch_add(&damaged, 1, __ATOMIC_RELAXED);
    block[0] = 0;
    free(block);
}

static uint64_t *allocate(size_t bytes, uint32_t choice) {
    switch (choice % 16) {
    case 0:
        return calloc(bytes, 1);
    case 1:
        return aligned_alloc(256, bytes);
    case 2: {
        void *half = malloc(bytes / 2), *whole = realloc(half, bytes);
        if (!whole)
            free(half);
        return whole;
    }
    default:
        return malloc(bytes);
    }
}

// Whether every other block of the grid has finished. That block's threads empty the slots together,
// because one thread of a GPU would take seconds over it.
static int is_last_block(void) {
    static unsigned last;
    __atomic_thread_fence(__ATOMIC_RELEASE);
    __gpu_sync_threads();
    if (__gpu_thread_id_x() == 0 && __atomic_add_fetch(&finished_blocks, 1, __ATOMIC_ACQ_REL) == __gpu_num_blocks_x())
        __atomic_store_n(&last, __gpu_block_id_x() + 1, __ATOMIC_RELAXED);
    __gpu_sync_threads();
    return __atomic_load_n(&last, __ATOMIC_RELAXED) == __gpu_block_id_x() + 1;
}

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    uint64_t state = (uint64_t)atoi(argv[1]) << 32 | grid_index();
    unsigned rounds = atoi(argv[2]), doublings = atoi(argv[3]) - 3;
    unsigned slot_count = grid_size() < MOST_SLOTS ? grid_size() : MOST_SLOTS;
    if (grid_index() == 0)
        heap_bytes = (size_t)atoi(argv[4]) << 10;
    next(&state);
    for (unsigned round = 0; round < rounds; ++round) {
        // In every third round the lanes agree on a size, which takes the whole-warp paths.
        size_t words = round % 3 == 0 ? 8 : 1 + next(&state) % (2u << next(&state) % doublings);
        uint64_t *block = allocate(8 * words, round % 3 == 0 ? 3 : next(&state));
        if (block)
            fill(block, words);
        else
            __atomic_store_n(&failed, 1, __ATOMIC_RELAXED);
        __atomic_thread_fence(__ATOMIC_RELEASE);
        block = __atomic_exchange_n(&slots[next(&state) % slot_count], block, __ATOMIC_RELAXED);
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        check_and_free(block);
    }
    if (is_last_block())
        for (unsigned slot = __gpu_thread_id_x(); slot < slot_count; slot += __gpu_num_threads_x())
            check_and_free(slots[slot]);
}

__attribute__((destructor)) static void finish(void) {
    void *volatile most = malloc(heap_bytes / 10 * 9);
    printf("%u damaged, %s failed, %s\n", damaged, failed ? "some" : "none", most ? "90% in one block" : "memory lost");
    free(most);
}
