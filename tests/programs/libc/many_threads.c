// What must hold when many threads use the library at once.
//
// run: -- --gtest_filter=Threads.*
// schedules: all
// varies: the summary names the device
// stdout-has: [  PASSED  ] 4 tests.
// run: -- --gtest_filter=Host.*
// varies: the summary names the device
// stdout-has: [  PASSED  ] 2 tests.
#include <errno.h>
#include <gpuc.h>
#include <gpuc/test.h>
#include <stdbit.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#include "../grid.h"

static FILE *shared;

TEST_GRID(Threads, HaveTheirOwnState, 2, 70);
TEST(Threads, HaveTheirOwnState) {
    const unsigned thread = grid_index();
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
    ASSERT_TRUE(errno == (thread % 2 ? ERANGE : 0) && rand() == drawn && date->tm_yday == (int)thread);
    ASSERT_TRUE(atol(strtok(NULL, " ")) == thread && atol(strrchr(message, ' ')) == 1000 + thread);
    ASSERT_TRUE(stdc_bit_width((unsigned char)thread) == 32 - stdc_leading_zeros(thread));
}

/* Each call is whole in the file, and each line is read by exactly one thread. */
TEST_GRID(Threads, ShareOneFile, 1, 70);
TEST(Threads, ShareOneFile) {
    const unsigned thread = grid_index();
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
        ASSERT_TRUE(sscanf(line, "%u %u", &writer, &round) == 2 && line[WIDTH + 2] == '\n');
        __atomic_fetch_add(&seen[writer], 1 << 8 * round, __ATOMIC_RELAXED);
    }
    __gpu_sync_threads();
    ASSERT_TRUE(seen[thread] == 0x010101);
}

/* A thousand files are open at once, which is more than the usual limit of a process. */
TEST_GRID(Host, OpensManyFiles, 6, 256);
TEST(Host, OpensManyFiles) {
    const unsigned thread = grid_index();
    unsigned found = 0;
    FILE *file = tmpfile();
    ASSERT_TRUE(file && fprintf(file, "%u", thread) > 0 && fseek(file, 0, SEEK_SET) == 0);
    ASSERT_TRUE(fscanf(file, "%u", &found) == 1 && found == thread);
    if (thread % 4 == 0) ASSERT_TRUE(fclose(file) == 0);
}

/* Blocks that bypass the buffer, at every alignment, with more in a warp than its staging area holds. */
TEST_GRID(Threads, MoveLargeBlocks, 1, 70);
TEST(Threads, MoveLargeBlocks) {
    const unsigned thread = grid_index();
    enum { SIZE = 9001 };
    static unsigned seen[256];
    unsigned char *block = (unsigned char *)malloc(SIZE + thread % 16) + thread % 16;
    FILE *own = tmpfile();
    if (thread == 0) shared = tmpfile();
    __gpu_sync_threads();
    ASSERT_TRUE(fwrite(memset(block, thread, SIZE), SIZE, 1, own) == 1);
    rewind(own);
    ASSERT_TRUE(fread(memset(block, 255, SIZE), 1, SIZE, own) == SIZE && fwrite(block, SIZE, 1, shared) == 1);
    __gpu_sync_threads();
    if (thread == 0) rewind(shared);
    __gpu_sync_threads();
    ASSERT_TRUE(fread(block, SIZE, 1, shared) == 1 && !memcmp(block, block + 8, SIZE - 8) && !memcmp(block, block + 1, 8));
    __atomic_fetch_add(&seen[*block], 1, __ATOMIC_RELAXED);
    __gpu_sync_threads();
    ASSERT_TRUE(seen[thread] == 1);
}

TEST_GRID(Threads, CopyAsAWarp, 1, 64);
TEST(Threads, CopyAsAWarp) {
    const unsigned thread = grid_index();
    enum { SIZE = 3000 };
    static unsigned char areas[64][2][SIZE + 32];
    unsigned char *from = areas[thread / __gpu_num_lanes()][0], *to = areas[thread / __gpu_num_lanes()][1];
    const uint64_t lanes = 0xfff0fff5;
    if (!(lanes >> __gpu_lane_id() & 1)) return;
    for (int skew = 0; skew < 16; skew += 4 + (skew > 4)) {
        gpuc_warp_memset(lanes, to, 0xee, SIZE + 32);
        for (int at = 0; __gpu_lane_id() == 0 && at < SIZE + 32; at++) from[at] = at * 7;
        ASSERT_TRUE(gpuc_warp_memcpy(lanes, to + 1, from + 1 + skew, SIZE) == to + 1);
        ASSERT_TRUE(to[0] == 0xee && to[SIZE + 1] == 0xee && !memcmp(to + 1, from + 1 + skew, SIZE));
    }
}

TEST_GRID(Host, TellsTheTime, 1, 2);
TEST(Host, TellsTheTime) {
    struct timespec start, end, day;
    struct timeval other;
    clock_t first = clock();
    ASSERT_TRUE(clock_gettime(CLOCK_MONOTONIC, &start) == 0 && nanosleep(&(struct timespec){0, 20000000}, NULL) == 0);
    ASSERT_TRUE(clock_gettime(CLOCK_MONOTONIC, &end) == 0 && clock() - first >= CLOCKS_PER_SEC / 51);
    ASSERT_TRUE((end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec >= 20000000);
    ASSERT_TRUE(nanosleep(&(struct timespec){0, 1000000000}, NULL) == -1 && errno == EINVAL && clock_gettime(99, &end) == -1);
    time_t now = time(NULL);
    ASSERT_TRUE(timespec_get(&day, TIME_UTC) == TIME_UTC && gettimeofday(&other, NULL) == 0 && other.tv_usec < 1000000);
    char command[64];
    sprintf(command, "test $(( $(date +%%s) - %ld )) -lt 300", now);
    ASSERT_TRUE(now <= day.tv_sec && day.tv_sec <= other.tv_sec && other.tv_sec < now + 300 && system(command) == 0);
}
