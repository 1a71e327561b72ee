// One warp waits on a FIFO that is never written, while another uses files and feeds a third.
//
// run: --threads 192
// status: 5
// stdout: through the FIFO
// schedules: all
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "../grid.h"

int main(void) {
    const unsigned thread = grid_index();
    static FILE *silent;
    if (thread == 0) {
        assert(system("mkfifo silent fed") == 0);
        silent = fopen("silent", "r+");
    }
    __gpu_sync_threads();
    if (thread < 64) {
        getc(silent);
    } else if (thread == 64) {
        char line[32];
        fputs(fgets(line, sizeof line, fopen("fed", "r")), stdout);
        exit(5);
    } else if (thread == 128) {
        assert(fclose(tmpfile()) == 0 && fflush(NULL) == 0);
        FILE *fed = fopen("fed", "w");
        fputs("through the FIFO\n", fed);
        fclose(fed);
    }
}
