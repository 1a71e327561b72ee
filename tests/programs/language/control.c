// What the generated programs leave out: long chains of tail calls, structs through them, label
// arithmetic, large and aligned arrays, and the forms of setjmp.
//
// one-chip: the generated programs try the other chips
// build:
// build: -O0
// host-build: -O2
// run: --threads 64 -- 64
// order: any
// compare: host
// run: --threads 3 --heap-check -- 3
// order: any
// compare: host
#include <alloca.h>
#include <setjmp.h>
#include <stdint.h>
#include <string.h>

#include "each_thread.h"

/* With 8K of stack beyond the call graph's, these chains end only if they take none. */
enum { CHAIN = 1500 };

typedef int Step(const unsigned char *, int);
static Step add, flip, stop;
static Step *const steps[] = {add, flip, stop};
static int add(const unsigned char *code, int value) { MUSTTAIL return steps[code[1]](code + 1, value + 3); }
static int flip(const unsigned char *code, int value) { MUSTTAIL return steps[code[1]](code + 1, value ^ 5); }
static int stop(const unsigned char *code, int value) { return value + *code; }
static unsigned char program[CHAIN + 1];

__attribute__((constructor)) static void write_program(void) {
    for (int at = 0; at < CHAIN; at++) program[at] = at % 7 % 2;
    program[CHAIN] = 2;
}

struct Wide {
    long numbers[20];
};
union Mixed {
    struct {
        char small;
        int large;
    } parts;
    unsigned char bytes[8];
};

static struct Wide pong(struct Wide, struct Wide, int);
static struct Wide (*volatile next)(struct Wide, struct Wide, int) = pong;

static struct Wide ping(struct Wide left, struct Wide right, int count) {
    if (count == 0) return left;
    left.numbers[19] += right.numbers[0];
    MUSTTAIL return next(right, left, count - 1);
}

static struct Wide pong(struct Wide left, struct Wide right, int count) { MUSTTAIL return ping(left, right, count); }

NOINLINE static union Mixed count_down(union Mixed mixed, int count) {
    if (count == 0) return mixed;
    mixed.bytes[2]++;
    MUSTTAIL return count_down(mixed, count - 1);
}

/* The label must stay ahead of the search for the callee's step. */
NOINLINE static int after_a_label(const unsigned char *code, int value) {
    static void *const places[] = {&&add_one, &&call};
    goto *places[value % 2];
add_one:
    value++;
call:;
    MUSTTAIL return add(code, value);
}

static void tail_calls(int thread) {
    struct Wide left = {{thread, [19] = 1}}, right = {{2, [19] = 3}};
    union Mixed mixed = {.bytes = {1, 2, 3, 4, 5, 6, 7, 8}};
    left.numbers[19] = after_a_label(program + CHAIN - 9, thread);
    mixed = count_down(mixed, CHAIN + thread);
    printf("%d tail: %d %ld %ld %d %d\n", thread, steps[program[thread]](program + thread, thread),
           ping(left, right, 40 + thread % 3).numbers[19], left.numbers[19], mixed.bytes[2], mixed.bytes[3]);
}

static void labels(int thread) {
    static const int distances[] = {0, &&triple - &&halve, &&done - &&halve};
    int value = thread + 1, count = 0;
next:
    goto *(&&halve + distances[value == 1 ? 2 : value % 2]);
halve:
    value /= 2, count++;
    goto next;
triple:
    value = 3 * value + 1, count++;
    goto next;
done:
    printf("%d labels: %d\n", thread, count);
}

NOINLINE static long trace(int rows, int columns, int (*matrix)[columns]) {
    long sum = sizeof *matrix;
    for (int row = 0; row < rows; row++) sum += matrix[row][row % columns];
    return sum;
}

static void arrays(int thread) {
    const int fixed = 4;
    int rows = thread == 1 ? 90 : thread % 6 + 1, columns = rows + 2, matrix[rows][columns], small[fixed];
    for (int at = 0; at < rows * columns; at++) small[at % 4] = matrix[at / columns][at % columns] = at;
    _Alignas(128) char aligned[thread % 200 + 1];
    char *volatile address = aligned, *words[5];
    for (int at = 0; at < 5; at++) words[at] = memset(alloca(70), 'a' + at, 70);
    printf("%d arrays: %ld %zu %d %d %c%c\n", thread, trace(rows, columns, matrix), sizeof matrix, small[2],
           (int)((uintptr_t)address % 128), words[0][69], words[4][0]);
}

static void (*volatile jump)(jmp_buf, int) = longjmp;
static int (*volatile format)(char *, size_t, const char *, ...) = snprintf;

static void jumps(int thread) {
    jmp_buf first, copy;
    sigjmp_buf second;
    volatile int turns = 0;
    char text[20];
    if (setjmp(first) == 1) turns += 100;
    memcpy(copy, first, sizeof copy);
    if (turns++ < 300) jump(copy, thread % 2 ? 0 : 2);
    if (_setjmp(first) == 0) _longjmp(first, -1);
    if (sigsetjmp(second, 1) != thread + 1) siglongjmp(second, thread + 1);
    format(text, sizeof text, "%d", turns);
    printf("%d jumps: %s\n", thread, text);
}

static void run(int thread) { tail_calls(thread), labels(thread), arrays(thread), jumps(thread); }
