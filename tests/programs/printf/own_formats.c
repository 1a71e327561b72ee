// Lanes that meet in one call keep their own formats and streams. A format on the stack has the
// same address in every lane, and different bytes.
//
// run: --threads 4
// stdout: a0
// stdout: b1
// stdout: c2
// stdout: d3
// stdout: even 0
// stdout: even 2
// stdout: odd 1.0
// stdout: odd 3.0
// stdout: lane 0
// stdout: lane 2
// stderr-has: lane 1
// stderr-has: lane 3
// order: any
// schedules: all
#include <stdio.h>

#include "../grid.h"

int main(void) {
    unsigned thread = grid_index();
    char format[] = {'a' + thread, '%', 'u', '\n', 0};
    printf(format, thread);
    printf(thread % 2 ? "odd %2$.1f\n%1$.0s" : "even %2$.0f\n%1$.0s", "", (double)thread);
    fprintf(thread % 2 ? stderr : stdout, "lane %u\n", thread);
}
