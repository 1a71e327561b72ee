// How signals, a stray jump and an array that is too large end a program.
//
// one-chip: the generated programs try the other chips
// run: -- abort
// status: 134
// stdout: handled 6
// run: -- caught
// stdout: escaped 1
// stdout: escaped 2
// stderr-has: endings.c:43: main: Assertion `count == 0' failed.
// run: -- terminate
// status: 143
// stdout: before
// run: -- stray
// status: 134
// stderr-has: longjmp has no setjmp to go to
// run: -- large
// status: 134
// stderr-has: a variable-length array or alloca does not fit in the heap
#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static sigjmp_buf escape;

static void note(int number) { printf("handled %d\n", number); }
static void leave(int number) { siglongjmp(escape, number); }
__attribute__((noinline)) static int set_and_return(void) { return sigsetjmp(escape, 0) ? puts("resumed") : 0; }

int main(int count, char **words) {
    switch (*words[1]) {
    case 'a':
        signal(SIGABRT, note);
        abort();
    case 'c':
        signal(SIGABRT, leave);
        if (!sigsetjmp(escape, 0)) abort();
        puts("escaped 1");
        /* The signal is still blocked, which abort overrides. */
        if (!sigsetjmp(escape, 0))
            assert(count == 0);
        puts("escaped 2");
        return 0;
    case 't':
        puts("before");
        raise(SIGTERM);
        return puts("after");
    case 's':
        set_and_return();
        siglongjmp(escape, 1);
    default: {
        volatile char array[(long)count << 40];
        return array[0] = 0;
    }
    }
}
