/* What every program of this kind starts with. Each thread takes its own path, from its own generator. */
#include <alloca.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))
#ifdef __GPUC__
#define MUSTTAIL __attribute__((musttail))
#else
#define MUSTTAIL
#endif

/* A setjmp that is in force, and the one around it. */
struct Guard {
    sigjmp_buf place;
    struct Guard *outer;
};

typedef unsigned Function(struct Guard *, unsigned);

static __thread unsigned state, hash = 17, fuel = 30;
static __thread struct Guard *callback_guard;
static __thread Function *callback;
static unsigned results[THREADS];

static unsigned below(unsigned limit) { return (state = state * 1664525 + 1013904223, state >> 16) % limit; }
static void see(unsigned value) { hash = (hash << 5 | hash >> 27) * 31 + value; }

static void jump(struct Guard *guard, unsigned levels, int value) {
    while (levels-- && guard->outer) guard = guard->outer;
    siglongjmp(guard->place, value);
}

NOINLINE static void fill(unsigned *array, unsigned count, unsigned value) {
    for (unsigned at = 0; at < count; at += 7) array[at] = value + at;
    array[count - 1] = value;
}

NOINLINE static void check(const unsigned *array, unsigned count) {
    for (unsigned at = 0; at < count; at += 7) see(array[at]);
    see(array[count - 1]);
}

/* Libraries differ in how often they compare, so only the first comparison has an effect. */
static void call_back(void) {
    Function *function = callback;
    callback = NULL;
    if (function) see(function(callback_guard, 1));
}

static int compare(const void *left, const void *right) { return call_back(), *(const int *)left - *(const int *)right; }
static void handle(int number) { see(number), call_back(); }

static void through_sort(Function *function, struct Guard *guard) {
    int numbers[] = {3, 1, 2}, key = 3;
    callback = function, callback_guard = guard;
    if (below(2)) qsort(numbers, 3, sizeof *numbers, compare), see(numbers[0]);
    else see(!bsearch(&key, numbers, 1, sizeof *numbers, compare));
}

static void through_signal(Function *function, struct Guard *guard) {
    callback = function, callback_guard = guard;
    raise(SIGUSR1);
}

static double through_arguments(int count, ...) {
    va_list list;
    va_start(list, count);
    Function *function = va_arg(list, Function *);
    unsigned result = function(va_arg(list, struct Guard *), count);
    va_end(list);
    return result / 2.0;
}

static Function f0;

static void run(unsigned thread) {
    struct Guard guard = {.outer = NULL};
    state = thread * 2654435761u;
    if (!sigsetjmp(guard.place, 0)) see(f0(&guard, thread));
    results[thread] = hash;
}

__attribute__((constructor)) static void install(void) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle, .sa_flags = SA_NODEFER}, NULL);
}

__attribute__((destructor)) static void report(void) {
    for (int thread = 0; thread < THREADS; thread++) printf("%d: %08x\n", thread, results[thread]);
}

#ifdef __GPUC__
#include <gpuintrin.h>

int main(void) { run(__gpu_thread_id(0)); }
#else
#include <pthread.h>

static void *start(void *thread) { return run((unsigned long)thread), NULL; }

int main(void) {
    for (unsigned long thread = 0; thread < THREADS; thread++) {
        pthread_t handle;
        pthread_create(&handle, NULL, start, (void *)thread);
        pthread_join(handle, NULL);
    }
}
#endif
