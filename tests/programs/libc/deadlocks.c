// A wait for a lock that can never end is reported, and a failure under a lock keeps its own message.
//
// one-chip: the cases are about its runs
// run: -- self
// status: 134
// stderr-has: deadlock: the thread waits for a lock that it holds itself
// run: --threads 128 -- circle
// status: 134
// stderr-has: deadlock: threads wait in a circle
// schedules: all
// run: --threads 64 --schedule lockstep -- barrier
// status: 134
// stderr-has: a lock that another lane of its wave holds
// sim-only: NVIDIA's lanes can wait for each other
// run: --threads 128 --schedule lockstep -- waves
// status: 134
// stderr-has: deadlock: threads wait in a circle
// sim-only: NVIDIA's lanes can wait for each other
// run: --threads 64 --schedule lockstep -- pointer
// status: 134
// stderr-has: reaches a barrier or a warp operation through a function pointer
// sim-only: NVIDIA's lanes can wait for each other
// run: --threads 64 -- assert
// status: 134
// stderr-has: thread != 5
// schedules: all
#include <assert.h>
#include <pthread.h>

#include "../grid.h"

static pthread_mutex_t mutexes[2];

static void meet(void) {
    __gpu_sync_threads();
}

static void (*volatile chosen)(void) = meet;

__attribute__((noinline)) static void call_chosen(void) {
    chosen();
}

int main(int count, char **words) {
    const unsigned thread = grid_index(), side = thread / 64;
    const char what = words[count - 1][0];
    if (what == 's') {
        pthread_mutex_lock(mutexes);
        pthread_mutex_lock(mutexes);
    } else if (what == 'c' || what == 'w') {
        /* With `waves`, no holder waits, but another lane of its wave does. */
        if (thread % 64 == 0) pthread_mutex_lock(&mutexes[side]);
        __gpu_sync_threads();
        if (thread % 64 == (what == 'w')) pthread_mutex_lock(&mutexes[1 - side]);
        __gpu_sync_threads();
    } else {
        pthread_mutex_lock(mutexes);
        if (what == 'b') __gpu_sync_threads();
        if (what == 'p') call_chosen();
        assert(thread != 5);
        pthread_mutex_unlock(mutexes);
    }
}
