// Far more groups ask for an answer than there are reply slots.
//
// run: --threads 256 --blocks 64 --mailbox 4K
// stdout-has: 16383 flushed
// order: any
// schedules: all
#include <stdio.h>

#include "../grid.h"

int main(void) {
    unsigned thread = grid_index();
    int failed = thread % 3 ? fflush(stdout) : fflush(stderr);
    printf("%u %s\n", thread, failed ? "failed" : "flushed");
    return failed | fflush(stdout);
}
