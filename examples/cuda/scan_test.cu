#include <gtest/gtest.h>

#include "scan.cuh"

constexpr int kThreads = 100, kLength = 250;
int numbers[kLength], scanned[kLength];

struct BlockScan : testing::Test {
  static void SetUpTestSuite() {
    for (int i = 0; i < kLength; i++) numbers[i] = i * 37 % 101 - 50;
  }

  template <typename Operation> static void Check(Operation operation) {
    int expected = 0;
    for (int i = 0; i < kLength; i++) {
      expected = i % kThreads == 0 ? numbers[i] : operation(expected, numbers[i]);
      ASSERT_EQ(scanned[i], expected) << "at " << i;
    }
  }
};

// What <<<3, kThreads, 2 * kThreads * sizeof(int)>>> would say.
TEST_SUITE_GRID(BlockScan, 3, kThreads);
TEST_SUITE_SHARED(BlockScan, 2 * kThreads * sizeof(int));

TEST_F(BlockScan, GivesRunningTotals) { block_scan_kernel(numbers, scanned, kLength, Plus()); }
TEST_AFTER(BlockScan, GivesRunningTotals) { BlockScan::Check(Plus()); }

const auto larger = [] __device__(int a, int b) { return max(a, b); };

TEST_F(BlockScan, TakesALambda) { block_scan_kernel(numbers, scanned, kLength, larger); }
TEST_AFTER(BlockScan, TakesALambda) { BlockScan::Check(larger); }
