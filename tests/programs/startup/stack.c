// Recursion gets an allowance of stack, or what --stack says. A large frame behind a pointer gets its own.
//
// run: --threads 1024 -- 20
// run: --stack 64K -- 300
// run: -- 300
// status: 134
// stderr-has: stack
// sim-only: a GPU does not always notice an overflow
#include <stdlib.h>

static int descend(int depth) {
    volatile char frame[100];
    frame[depth % 100] = 1;
    return depth == 0 ? 0 : descend(depth - 1) + frame[depth % 100];
}

static int large_frame(int index) {
    volatile char frame[10000];
    frame[index] = 5;
    return frame[index];
}

static int (*volatile pointer)(int) = large_frame;

int main(int argc, char **argv) {
    int depth = atoi(argv[argc - 1]);
    return descend(depth) != depth || pointer(9000 + depth) != 5;
}
