// A trap kills threads in the middle of their records. Those are skipped, every line is whole, and
// the one that was printed just before the trap is there.
//
// run: --threads 256 --blocks 12 --mailbox 16K
// status: 134
// verify: runs
// stdout-has: 9 yyyyyyyyy
// varies: the trap cuts the other threads short
// schedules: all
#include <stdio.h>

#include "../grid.h"

int main(void) {
    for (int round = 0;; ++round) {
        if (round == 3 && __gpu_block_id_x() == 3) {
            printf("9 %s\n", "yyyyyyyyy");
            __builtin_trap();
        }
        int length = 1 + (grid_index() + round) % 60;
        printf("%d %s\n", length, &"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"[60 - length]);
    }
}
