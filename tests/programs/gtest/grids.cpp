// What only a GPU test has: many threads, their own fixtures, and their failures as one entry.
// run: --threads 48 --blocks 2 -- --gtest_filter=-Fail*
// varies: the summary names the device
// schedules: all
// stdout-has: [  PASSED  ] 8 tests.
// run: -- --gtest_filter=Fail.*
// varies: the summary names the device
// status: 1
// stdout-has: On 10000 of 10240 threads:
// stdout-has:   block (0,0,0) thread (241,0,0): grid_index() = 241
// stdout-has:   and 9996 more
// stdout-has: On block (1,2,0) thread (3,0,1)
// stdout-has: On 64 of 64 threads, 192 times in all:
// stdout-has: : round 0
// stdout-has: is 3 ulp, which exceeds 2
// stdout-has: [  FAILED  ] 5 tests, listed below:
#include <gtest/gtest.h>

#include "../grid.h"

static unsigned count(unsigned &counter) { return __atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED); }

static unsigned set_ups, bodies, fixtures, tear_downs;

struct Counted : testing::Test {
  static void SetUpTestSuite() {
    EXPECT_EQ(grid_size(), 1u);
    EXPECT_EQ(bodies, 0u);
    count(set_ups);
  }
  static void TearDownTestSuite() {
    EXPECT_EQ(grid_size(), 1u);
    EXPECT_EQ(tear_downs, bodies);
  }
  void SetUp() override { mine = grid_index(), count(fixtures); }
  void TearDown() override { count(tear_downs); }
  unsigned mine;
};

TEST_F(Counted, RunsOnTheLoadersGrid) {
  __gpu_sync_threads();
  EXPECT_EQ(mine, grid_index());
  EXPECT_EQ(set_ups, 1u);
  count(bodies);
}
TEST_AFTER(Counted, RunsOnTheLoadersGrid) {
  EXPECT_EQ(bodies, 96u);
  EXPECT_EQ(fixtures, 96u);
}

struct Large : testing::Test {
  unsigned words[2000];
};
TEST_F(Large, FixtureIsEachThreadsOwn) {
  volatile unsigned &word = words[1999];
  word = grid_index();
  __gpu_sync_threads();
  EXPECT_EQ(word, grid_index());
}

TEST_GRID_3D(Stated, HasThreeAxes, 2, 3, 1, 4, 1, 2);
TEST(Stated, HasThreeAxes) {
  EXPECT_EQ(__gpu_num_blocks_y(), 3u);
  EXPECT_EQ(__gpu_num_threads_z(), 2u);
}

// So many values are live that the block starts only if the registers are capped.
TEST_GRID(Stated, FullBlockStartsWhateverTheRegisters, 1, 1024);
TEST(Stated, FullBlockStartsWhateverTheRegisters) {
  static volatile unsigned source = 1;
  unsigned values[100], sum = 0;
#pragma unroll
  for (unsigned &value : values) value = source;
  __gpu_sync_threads();
#pragma unroll
  for (unsigned value : values) sum = sum * source + value;
  EXPECT_EQ(sum, 100u);
}

static unsigned total;
struct Added : testing::TestWithParam<unsigned> {};
TEST_SUITE_GRID(Added, 3, 33);
TEST_P(Added, ByEveryThread) { __atomic_fetch_add(&total, GetParam(), __ATOMIC_RELAXED); }
TEST_AFTER(Added, ByEveryThread) {
  EXPECT_EQ(total, 99 * Added::GetParam());
  total = 0;
}
INSTANTIATE_TEST_SUITE_P(Small, Added, testing::Values(1, 5));

TEST(Ulp, CountsAcrossZero) {
  EXPECT_ULP(FLT_TRUE_MIN, -FLT_TRUE_MIN, 2);
  EXPECT_ULP(0.0, -0.0, 0);
  EXPECT_ULP(0.1f, 0.1, 0);
}
TEST(Ulp, TakesANanForANan) { EXPECT_ULP(NAN, -NAN, 0); }

TEST_GRID(Fail, OnMostThreads, 40, 256);
TEST(Fail, OnMostThreads) { EXPECT_LT(grid_index(), 240u) << "index " << grid_index(); }

TEST_GRID_3D(Fail, OnOneThread, 2, 3, 1, 4, 1, 2);
TEST(Fail, OnOneThread) {
  EXPECT_FALSE(__gpu_block_id_x() == 1 && __gpu_block_id_y() == 2 && __gpu_thread_id_x() == 3 && __gpu_thread_id_z());
}

TEST_GRID(Fail, InALoop, 1, 64);
TEST(Fail, InALoop) {
  for (int round = 0; round < 3; round++) {
    SCOPED_TRACE(testing::Message() << "round " << round);
    EXPECT_EQ(round, -1);
  }
}

TEST(Fail, OnlyAfterwards) {}
TEST_AFTER(Fail, OnlyAfterwards) { EXPECT_ULP(1 + 3 * FLT_EPSILON, 1, 2); }

TEST(Fail, ANanIsNearNoNumber) { EXPECT_ULP(NAN, INFINITY, ~0ul); }
