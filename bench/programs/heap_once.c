// Each thread calls malloc(64) if there is an argument, and free too if there are two. With three
// it does both 32 times, while its first block keeps the slabs from emptying.
//
// build: -O2
#include <stdlib.h>

static void *volatile kept;

int main(int argc, char **argv) {
    (void)argv;
    // Hidden from the optimiser, as in a program that asks for several sizes.
    static volatile size_t bytes = 64;
    size_t wanted = bytes;
    void *block = argc > 1 ? malloc(wanted) : NULL;
    kept = block;
    if (argc > 3) {
        for (int round = 1; round < 32; ++round) {
            void *other = malloc(wanted);
            kept = other;
            free(other);
        }
    }
    if (argc > 2)
        free(block);
}
