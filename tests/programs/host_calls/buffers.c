// run: --test-handlers --threads 40 --blocks 2 --mailbox 4K -- mixed
// schedules: all
// run: --test-handlers --threads 32 -- small
// stats: host_waits <= 10
// run: --test-handlers --threads 24 -- every-size
// run: --test-handlers --threads 128 --blocks 512 -- crowd
// run: --test-handlers --threads 5 -- largest
// run: --test-handlers --threads 64 --blocks 3 -- post
// stdout: 1920 buffers whose bytes add up to 576000
// schedules: all
// run: -- post
// status: 125
// stderr-has: block (0,0,0) thread (0,0,0) has posted host call 4, but no handler is registered
#include <assert.h>
#include <gpuc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../grid.h"

enum { IMMEDIATE = 1, BLOCKING, ASYNC, TALLY, UNKNOWN };

static unsigned char pattern(size_t index) { return index * 37 + grid_index(); }

// The bytes on both sides of the buffer must stay as they are.
static void call_and_check(unsigned id, unsigned char *room, size_t size) {
    for (size_t index = 0; index < size + 2; ++index)
        room[index] = pattern(index);
    int result = gpuc_host_call(id, room + 1, size);
    assert(id == UNKNOWN ? result == GPUC_CALL_NO_HANDLER : result > 0);
    for (size_t index = 0; index < size + 2; ++index) {
        int is_inverted = id != UNKNOWN && index > 0 && index <= size;
        assert(room[index] == (unsigned char)(is_inverted ? ~pattern(index) : pattern(index)));
    }
}

static void mixed(unsigned thread) {
    static const unsigned ids[] = {IMMEDIATE, BLOCKING, ASYNC, UNKNOWN};
    unsigned char on_stack[100], *on_heap = malloc(700);
    call_and_check(ids[thread % 4], on_stack + thread % 16, thread);
    call_and_check(ids[thread / 3 % 4], on_heap + thread % 16, thread % 3 * 300 + thread % 64);
    assert(gpuc_host_call(IMMEDIATE, NULL, 0) > 0);
    free(on_heap);
}

// Each is one round trip, and words that look like the mark of a pending answer come back too.
static void small(void) {
    for (int round = 0; round < 10; ++round) {
        long long words[8] = {__LONG_LONG_MAX__, round, -1, 0, 4, -5, 6, __LONG_LONG_MAX__};
        assert(gpuc_host_call(IMMEDIATE, words, sizeof words) > 0);
        assert(words[0] == ~__LONG_LONG_MAX__ && words[1] == ~round && words[2] == 0 && words[7] == words[0]);
    }
}

// No lane's buffer is staged, and each lane has another alignment.
static void every_size(unsigned thread) {
    _Alignas(8) unsigned char room[80];
    for (size_t size = 0; size <= 64; ++size)
        call_and_check(thread / 8 == 2 ? UNKNOWN : IMMEDIATE, room + thread % 8, size);
}

// Far more warps than there are slots.
static void crowd(unsigned thread) {
    for (long round = 0; round < 2; ++round) {
        long word = round - thread;
        assert(gpuc_host_call(thread / 32 % 16 ? IMMEDIATE : BLOCKING, &word, sizeof word) > 0);
        assert(~word == round - thread);
    }
}

// Together these overflow a staging area.
static void largest(unsigned thread) {
    unsigned char *buffer = (unsigned char *)calloc(1, GPUC_CALL_MAX_BYTES + 16) + thread;
    size_t size = GPUC_CALL_MAX_BYTES + (thread == 2);
    buffer[size - 1] = thread;
    int result = gpuc_host_call(BLOCKING, buffer, size);
    if (thread == 2)
        assert(result == GPUC_CALL_TOO_LARGE && gpuc_host_post(TALLY, buffer, size) == result && buffer[0] == 0);
    else
        assert(result > 0 && buffer[0] == 255 && buffer[size - 1] == 255 - thread && buffer[size] == 0);
}

static void print_tally(void) {
    unsigned long tally[2];
    if (gpuc_host_call(TALLY, tally, sizeof tally) == 0)
        printf("%lu buffers whose bytes add up to %lu\n", tally[0], tally[1]);
}

static void post(unsigned thread) {
    unsigned char threes[208];
    memset(threes, 3, sizeof threes);
    for (unsigned round = 0; round < 10; ++round)
        assert(gpuc_host_post(TALLY, threes + thread % 8, round % 2 ? 100 + thread % 99 : 100 - thread % 99) == 0);
    if (thread == 0)
        atexit(print_tally);
}

int main(int argc, char **argv) {
    assert(argc == 2);
    switch (argv[1][0]) {
    case 'm': mixed(grid_index()); break;
    case 's': small(); break;
    case 'e': every_size(grid_index()); break;
    case 'c': crowd(grid_index()); break;
    case 'l': largest(grid_index()); break;
    default: post(grid_index());
    }
}
