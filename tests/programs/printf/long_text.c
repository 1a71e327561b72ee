// Records that are many times the ring arrive whole: strings, formats and widths.
//
// run: --threads 40 --blocks 2 --mailbox 4K
// verify: runs 240
// order: any
// schedules: all
//
// run: --threads 40 --blocks 2
// verify: runs 240
// order: any
#include <stdio.h>

#include "../grid.h"

enum { LONGEST = 100000, FORMAT_TEXT = 3000 };
static char text[LONGEST + 1];
static char format[FORMAT_TEXT + 8] = "%d ";

__attribute__((constructor)) static void fill(void) {
    for (int index = 0; index < LONGEST; ++index)
        text[index] = 'x';
    for (int index = 0; index < FORMAT_TEXT; ++index)
        format[3 + index] = 'x';
    format[3 + FORMAT_TEXT] = '\n';
}

int main(void) {
    unsigned thread = grid_index();
    int length = thread == 33 ? LONGEST : (int)(thread * thread % 1500);
    printf("%d %s\n", length, text + LONGEST - length);
    printf(format, FORMAT_TEXT);
    printf("%d %0*d\n", length + 1, length + 1, 0);
}
