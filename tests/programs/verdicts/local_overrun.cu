// An index that is off by one stays inside the thread's stack, so only the compiler's check can see it.
// Each test that reaches a finding fails at its line, whether or not the kernel can go on.
// build: -fsanitize=bounds
// run: -- --gtest_filter=Local.Overrun
// varies: the summary names the device
// status: 1
// stdout-has: local_overrun.cu:33: Failure
// stdout-has: runtime error: index 4 out of bounds for type 'int[4]'
// stdout-has: [  FAILED  ] Local.Overrun
// run: -- --gtest_filter=-Local.Overrun
// varies: the summary names the device
// nvidia-only: for AMD, LLVM has put the array into registers before it adds the check through a pointer
// schedules: all
// status: 1
// stdout-has: local_overrun.cu:40: Failure
// stdout-has: runtime error: access out of bounds
// stdout-has: [  FAILED  ] Local.OverrunThroughAPointer
// stdout-has: local_overrun.cu:44: Failure
// stdout-has: runtime error: index 8 out of bounds for type 'int[8]'
// stdout-has: On block (1,0,0) thread (40,0,0)
// stdout-has: [  FAILED  ] Tile.OverrunOfARow
// stdout-has: [  FAILED  ] Tile.TheSameOverrunAgain
// stdout-has: [  PASSED  ] 1 test.
// run: -- --gtest_filter=Tile.*
// varies: the summary names the device
// status: 1
// stdout-has: local_overrun.cu:44: Failure
// stdout-has: On block (1,0,0) thread (40,0,0)
#include <gtest/gtest.h>

__global__ void k(int *out, int n) {
  int a[4], b[4];
  for (int i = 0; i < n; i++) a[i] = b[i % 4] = i;
  *out = a[n % 4] + b[n % 4];
}

int tile[2][8];

// A pointer has no bound in its type.
__device__ int element(const int *values, int index) { return values[index]; }

__global__ void read_row(int end) {
  int column = blockIdx.x == 1 && threadIdx.x == 40 ? end : 0;
  EXPECT_TRUE(tile[0][column] == 0);
}

int out;
volatile int four = 4, five = 5;

TEST(Local, Overrun) { k(&out, five); }

TEST(Local, OverrunThroughAPointer) {
  int a[4] = {1, 2, 3, four};
  out = element(a, four);
}

TEST_SUITE_GRID(Tile, 2, 64);
TEST(Tile, OverrunOfARow) { read_row(four + 4); }
TEST(Tile, InsideARow) { read_row(four + 3); }
TEST(Tile, TheSameOverrunAgain) { read_row(four + 4); }
