// A lane that traps just after its call has not outrun the leader, which publishes its line.
//
// build: -O2 -g
//
// run: --threads 32
// status: 134
// stdout-has: last words
// seeds: 64
#include <stdio.h>

int main(void) {
    printf("last %s\n", "words");
    __builtin_trap();
}
