// In a test image the first thread's variables last from test to test, and the others' for one test.
//
// one-chip: the generated programs try the other chips
// run:
// varies: the summary names the device
// stdout-has: [  PASSED  ] 5 tests.
#include <gtest/gtest.h>
#include <setjmp.h>

#include <atomic>

#include "../grid.h"

static std::atomic<int> ended;

struct Counter {
    int value = 3;
    ~Counter() { ended++; }
};

thread_local Counter counter;
thread_local jmp_buf escape;

TEST(Locals, StartWithTheirValues) { EXPECT_EQ(counter.value++, 3); }

TEST_GRID(Locals, AreEachThreadsOwn, 1, 40);
TEST(Locals, AreEachThreadsOwn) {
    EXPECT_EQ(counter.value++, grid_index() == 0 ? 4 : 3);
}

TEST_GRID(Locals, AreNewInALargerGrid, 2, 40);
TEST(Locals, AreNewInALargerGrid) {
    EXPECT_EQ(counter.value++, grid_index() == 0 ? 5 : 3);
}

TEST(Locals, HaveEndedWithTheirThreads) { EXPECT_EQ(ended.load(), 39 + 79); }

struct Task {
    virtual int run(int value) { return value; }
};

struct Failing : Task {
    int run(int value) override { longjmp(escape, value); }
};

TEST_GRID(Jumps, LeaveVirtualFunctions, 1, 8);
TEST(Jumps, LeaveVirtualFunctions) {
    Task task;
    Failing failing;
    Task *volatile chosen = grid_index() % 2 ? &failing : &task;
    switch (setjmp(escape)) {
    case 0: EXPECT_EQ(chosen->run(7), 7); EXPECT_EQ(grid_index() % 2, 0u); break;
    case 7: EXPECT_EQ(grid_index() % 2, 1u); break;
    default: FAIL();
    }
}
