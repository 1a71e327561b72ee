// Every thread ends the program at once. Handlers and destructors still run once.
//
// run: --threads 128 --blocks 8 -- exit
// status: 5
// stdout: handler
// stdout: destructor
// schedules: all
//
// run: --threads 128 --blocks 8 -- assert
// status: 134
// stderr-has: Assertion `argv[1][0] == 'e'' failed.
// schedules: all
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

static void handler(void) { puts("handler"); }
__attribute__((constructor)) static void before(void) { atexit(handler); }
__attribute__((destructor)) static void after(void) { puts("destructor"); }

int main(int argc, char **argv) {
    assert(argc == 2);
    assert(argv[1][0] == 'e');
    exit(5);
}
