// What must hold when many threads use the library at once.
//
// run: --threads 70 --blocks 2 -- state
// schedules: all
// run: --threads 70 -- one-file
// schedules: all
// run: --threads 256 --blocks 6 -- many-files
// run: --threads 70 -- large-blocks
// schedules: all
// run: --threads 64 -- warp-copies
// schedules: all
// run: --threads 192 -- fifo
// status: 5
// stdout: through the FIFO
// schedules: all
// run: --threads 2 -- clocks
#include <assert.h>
#include <errno.h>
#include <gpuc.h>
#include <stdbit.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#include "../grid.h"

static FILE *shared;

static void state(unsigned thread) {
    char text[32];
    time_t seconds = 86400L * thread;
    sprintf(text, "first %u", thread);
    strtok(text, " ");
    struct tm *date = gmtime(&seconds);
    const char *message = strerror(1000 + thread);
    srand(thread);
    int drawn = rand();
    srand(thread);
    errno = 0;
    strtol(thread % 2 ? "99999999999999999999" : "1", NULL, 10);
    __gpu_sync_threads();
    assert(errno == (thread % 2 ? ERANGE : 0) && rand() == drawn && date->tm_yday == (int)thread);
    assert(atol(strtok(NULL, " ")) == thread && atol(strrchr(message, ' ')) == 1000 + thread);
    assert(stdc_bit_width((unsigned char)thread) == 32 - stdc_leading_zeros(thread));
}

/* Each call is whole in the file, and each line is read by exactly one thread. */
static void one_file(unsigned thread) {
    enum { ROUNDS = 3, WIDTH = 70 };
    static unsigned seen[1024];
    char line[128];
    if (thread == 0) shared = tmpfile();
    __gpu_sync_threads();
    for (unsigned round = 0; round < ROUNDS; round++) {
        sprintf(line, "%*u %u\n", WIDTH, thread, round);
        if ((thread + round) % 3 == 0) fprintf(shared, "%*u %u\n", WIDTH, thread, round);
        else if ((thread + round) % 3 == 1) fputs(line, shared);
        else fwrite(line, WIDTH + 3, 1, shared);
    }
    __gpu_sync_threads();
    if (thread == 0) rewind(shared);
    __gpu_sync_threads();
    for (unsigned writer, round; thread % 2 ? !!fgets(line, sizeof line, shared) : fread(line, WIDTH + 3, 1, shared);) {
        line[WIDTH + 3] = 0;
        assert(sscanf(line, "%u %u", &writer, &round) == 2 && line[WIDTH + 2] == '\n');
        __atomic_fetch_add(&seen[writer], 1 << 8 * round, __ATOMIC_RELAXED);
    }
    __gpu_sync_threads();
    assert(seen[thread] == 0x010101);
}

/* A thousand files are open at once, which is more than the usual limit of a process. */
static void many_files(unsigned thread) {
    unsigned found = 0;
    FILE *file = tmpfile();
    assert(file && fprintf(file, "%u", thread) > 0 && fseek(file, 0, SEEK_SET) == 0);
    assert(fscanf(file, "%u", &found) == 1 && found == thread);
    if (thread % 4 == 0) assert(fclose(file) == 0);
}

/* Blocks that bypass the buffer, at every alignment, with more in a warp than its staging area holds. */
static void large_blocks(unsigned thread) {
    enum { SIZE = 9001 };
    static unsigned seen[256];
    unsigned char *block = (unsigned char *)malloc(SIZE + thread % 16) + thread % 16;
    FILE *own = tmpfile();
    if (thread == 0) shared = tmpfile();
    __gpu_sync_threads();
    assert(fwrite(memset(block, thread, SIZE), SIZE, 1, own) == 1);
    rewind(own);
    assert(fread(memset(block, 255, SIZE), 1, SIZE, own) == SIZE && fwrite(block, SIZE, 1, shared) == 1);
    __gpu_sync_threads();
    if (thread == 0) rewind(shared);
    __gpu_sync_threads();
    assert(fread(block, SIZE, 1, shared) == 1 && !memcmp(block, block + 8, SIZE - 8) && !memcmp(block, block + 1, 8));
    __atomic_fetch_add(&seen[*block], 1, __ATOMIC_RELAXED);
    __gpu_sync_threads();
    assert(seen[thread] == 1);
}

static void warp_copies(unsigned thread) {
    enum { SIZE = 3000 };
    static unsigned char areas[64][2][SIZE + 32];
    unsigned char *from = areas[thread / __gpu_num_lanes()][0], *to = areas[thread / __gpu_num_lanes()][1];
    const uint64_t lanes = 0xfff0fff5;
    if (!(lanes >> __gpu_lane_id() & 1)) return;
    for (int skew = 0; skew < 16; skew += 4 + (skew > 4)) {
        gpuc_warp_memset(lanes, to, 0xee, SIZE + 32);
        for (int at = 0; __gpu_lane_id() == 0 && at < SIZE + 32; at++) from[at] = at * 7;
        assert(gpuc_warp_memcpy(lanes, to + 1, from + 1 + skew, SIZE) == to + 1);
        assert(to[0] == 0xee && to[SIZE + 1] == 0xee && !memcmp(to + 1, from + 1 + skew, SIZE));
    }
}

/* One warp waits on a FIFO that is never written, while another uses files and feeds a third. */
static void fifo(unsigned thread) {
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

static void clocks(void) {
    struct timespec start, end, day;
    struct timeval other;
    clock_t first = clock();
    assert(clock_gettime(CLOCK_MONOTONIC, &start) == 0 && nanosleep(&(struct timespec){0, 20000000}, NULL) == 0);
    assert(clock_gettime(CLOCK_MONOTONIC, &end) == 0 && clock() - first >= CLOCKS_PER_SEC / 51);
    assert((end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec >= 20000000);
    assert(nanosleep(&(struct timespec){0, 1000000000}, NULL) == -1 && errno == EINVAL && clock_gettime(99, &end) == -1);
    time_t now = time(NULL);
    assert(timespec_get(&day, TIME_UTC) == TIME_UTC && gettimeofday(&other, NULL) == 0 && other.tv_usec < 1000000);
    char command[64];
    sprintf(command, "test $(( $(date +%%s) - %ld )) -lt 300", now);
    assert(now <= day.tv_sec && day.tv_sec <= other.tv_sec && other.tv_sec < now + 300 && system(command) == 0);
}

int main(int argc, char **argv) {
    const char *what = argv[argc - 1];
    if (!strcmp(what, "state")) state(grid_index());
    else if (!strcmp(what, "one-file")) one_file(grid_index());
    else if (!strcmp(what, "many-files")) many_files(grid_index());
    else if (!strcmp(what, "large-blocks")) large_blocks(grid_index());
    else if (!strcmp(what, "warp-copies")) warp_copies(grid_index());
    else if (!strcmp(what, "fifo")) fifo(grid_index());
    else clocks();
}
