/* Runs run() on each thread of a grid, or on as many of the host's, one after the other. */
#include <stdio.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

static void run(int thread);

#ifdef __GPUC__
#include "../grid.h"

#define MUSTTAIL __attribute__((musttail))

int main(void) { run(grid_index()); }
#else
#include <pthread.h>

#define MUSTTAIL

static void *start(void *thread) { return run((int)(long)thread), thread; }

int main(int count, char **words) {
    run(0);
    for (long thread = 1; count > 1 && thread < atoi(words[1]); thread++) {
        pthread_t handle;
        pthread_create(&handle, NULL, start, (void *)thread);
        pthread_join(handle, NULL);
    }
}
#endif
