// File data goes through staging areas that other lanes and warps have just used, and streams pass
// from thread to thread.
//
// build: -O2 -g
//
// run: --threads 6 --blocks 2
// stdout: 0 damaged, 48 bytes shared
// seeds: 6
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../grid.h"

enum { THREADS = 12, ROUNDS = 4, WORDS = 80 };

static uint64_t sent[THREADS][WORDS], received[THREADS][WORDS];
static FILE *own[THREADS], *shared;
static unsigned damaged;

__attribute__((constructor)) static void open_files(void) {
    shared = tmpfile();
    // Without a buffer, each call is a transfer from the caller's memory.
    for (int thread = 0; thread < THREADS; ++thread) setvbuf(own[thread] = tmpfile(), NULL, _IONBF, 0);
}

int main(void) {
    const unsigned thread = grid_index();
    for (unsigned round = 0; round < ROUNDS; ++round) {
        // Lanes copy the longer ones together.
        const unsigned words = (thread + round) % 3 ? WORDS : 8;
        for (unsigned word = 0; word < words; ++word) {
            sent[thread][word] = thread << 16 | round << 8 | word;
            received[thread][word] = 0;
        }
        int is_intact = fwrite(sent[thread], 8, words, own[thread]) == words;
        is_intact &= fseek(own[thread], -8L * words, SEEK_CUR) == 0;
        is_intact &= fread(received[thread], 8, words, own[thread]) == words;
        for (unsigned word = 0; word < words; ++word) is_intact &= received[thread][word] == sent[thread][word];
        is_intact &= fseek(own[thread], 0, SEEK_END) == 0 && fputc('x', shared) == 'x';
        if (!is_intact) __atomic_fetch_add(&damaged, 1, __ATOMIC_RELAXED);
    }
}

__attribute__((destructor)) static void finish(void) { printf("%u damaged, %ld bytes shared\n", damaged, ftell(shared)); }
