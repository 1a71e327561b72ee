// Threads print from divergent branches and uneven loops, with constant and parsed formats.
//
// run: --threads 256 --blocks 256
// verify: flood 65536
// order: any
// schedules: all
//
// run: --threads 256 --blocks 256 --mailbox 4K
// verify: flood 65536
// order: any
// schedules: all
// reader: slow
//
// run: --threads 1024 --blocks 3 --mailbox 8K
// verify: flood 3072
// order: any
//
// run: --threads 37 --blocks 50 --mailbox 4K
// verify: flood 1850
// order: any
// schedules: all
#include <stdio.h>

#include "../grid.h"

static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

int main(void) {
    unsigned thread = grid_index();
    for (unsigned round = 0; round <= thread * 7 % 3; ++round) {
        switch ((thread / 3 + round) % 4) {
        case 0:
            printf("%u %u int %lx\n", thread, round, thread * 2654435761ul);
            break;
        case 1:
            fprintf(stdout, "%u %u float %.3f\n", thread, round, thread / 8.0);
            break;
        case 2:
            printf("%u %u text %s\n", thread, round, letters + thread % 61);
            break;
        default:
            printf("%u %u cut %.*s\n", thread, round, (int)(thread % 19), letters);
        }
    }
}
