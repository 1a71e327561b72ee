// build: -O2 --offload-arch=sm_70,gfx942,gfx1100
// Short calls that use the stack, as most C does: sorting, formatting, parsing and recursion.
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 8, NUMBERS = 100 };

volatile long result;

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

__attribute__((noinline)) static int branches(int depth) {
    return depth < 2 ? depth : branches(depth - 1) + 3 * branches(depth - 2);
}

int main(int argc, char **argv) {
    for (int round = 0; round < ROUNDS; ++round) {
        int numbers[NUMBERS];
        for (int i = 0; i < NUMBERS; ++i)
            numbers[i] = (i * 7919 + round) % 1009;
        qsort(numbers, NUMBERS, sizeof *numbers, compare);
        for (int i = 0; i < 20; ++i) {
            char text[64];
            snprintf(text, sizeof text, "%d %g %.5s", numbers[i], numbers[i] / 7.0, argv[0]);
            result = strtol(text, NULL, 10);
        }
        result = branches(12 + argc);
    }
}
