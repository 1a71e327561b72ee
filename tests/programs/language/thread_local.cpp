// Thread-local variables: their initial values, constructors and destructors.
//
// one-chip: the generated programs try the other chips
// run: -- 1
// compare: host
// run: --threads 35 --blocks 2 -- 70
// order: any
// compare: host
#include <stdint.h>

#include "each_thread.h"

static thread_local int self = -1;
static int shared = 5;
static int twice(int value) { return 2 * value; }

__thread char tag = 'a';
thread_local struct {
    short numbers[3];
    int *pointer;
    int (*function)(int);
} valued = {{1, 2, 3}, &shared, twice};
thread_local long blank[40];
alignas(512) thread_local char aligned[3];

struct Noisy {
    const char *name;
    Noisy *address = this;
    NOINLINE Noisy(const char *name) : name(name) { printf("%d makes %s\n", self, name); }
    NOINLINE ~Noisy() { printf("%d ends %s %d\n", self, name, address == this); }
};

struct Late {
    ~Late() { thread_local Noisy last("last"); }
};

thread_local Noisy first("first"), second("second");

// The first thread's variables last from before main until after it.
static struct Whole {
    Whole() { tag = 'b'; }
    ~Whole() { printf("after main: %c %ld\n", tag, blank[39]); }
} whole;

NOINLINE static int count() {
    static thread_local int calls = 10;
    return ++calls;
}

NOINLINE static long *choose(bool is_last) { return is_last ? &blank[39] : &blank[1]; }

static void run(int thread) {
    self = thread;
    for (int step = 0; step < thread % 5; step++) count(), valued.numbers[step % 3] += thread;
    *choose(thread % 2 == 0) += thread + 7;
    if (thread % 3 == 0) {
        thread_local Late late;
        thread_local Noisy inner("inner");
    }
    if (thread % 4 == 0) printf("%d uses %s\n", thread, second.name);
    thread_local int dynamic = twice(self);
    char *volatile address = aligned;
    printf("%d: %c %d %d %d %d %ld %ld %d %d\n", thread, tag++, count(), valued.numbers[0], valued.numbers[2],
           valued.function(*valued.pointer), blank[1], blank[39], (int)((uintptr_t)address % 512), dynamic);
}
