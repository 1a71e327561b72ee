#include <gtest/gtest.h>

#include "reduce.cuh"

// A test's body runs on every thread of its grid, so it can call a __device__ function directly.
TEST_GRID(WarpSum, GivesTheFirstLaneItsWarpsTotal, 1, 64);
TEST(WarpSum, GivesTheFirstLaneItsWarpsTotal) {
  const double total = warp_sum(0.5 * threadIdx.x);
  if (threadIdx.x == 0) EXPECT_EQ(total, 248.0);
  if (threadIdx.x == 32) EXPECT_EQ(total, 760.0);
}

constexpr int kCount = 1000;
float values[kCount], total;

// A kernel is called in the same way. SetUpTestSuite runs before it, and TEST_AFTER after it.
struct Sum : testing::Test {
  static void SetUpTestSuite() {
    for (int i = 0; i < kCount; i++) values[i] = i + 1;
    total = 0;
  }
};

TEST_GRID(Sum, CoversAnArrayThatTheGridDoesNotDivide, 3, 96);
TEST_F(Sum, CoversAnArrayThatTheGridDoesNotDivide) { sum_kernel(values, kCount, &total); }
TEST_AFTER(Sum, CoversAnArrayThatTheGridDoesNotDivide) { EXPECT_EQ(total, kCount * (kCount + 1) / 2); }
