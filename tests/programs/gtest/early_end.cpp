// Threads that leave ahead of a barrier or a shuffle end their test, which is reported as they left it.
// run: -- --gtest_print_time=0
// varies: the summary names the device
// schedules: all
// status: 1
// stdout-has: [  FAILED  ] Early.AssertBeforeABarrier
// stdout-has: [  SKIPPED ] Early.SkipBeforeABarrier
// stdout-has: [  SKIPPED ] Early.SkipBeforeAShuffle
// stdout-has: [  FAILED  ] Early.SkipHidesNoFailure
// stdout-has: [  PASSED  ] 1 test.
// run: -- --gtest_filter=*Wait* --gtest_also_run_disabled_tests
// varies: the summary names the device
// status: 1
// stdout-has: The test was ended there, with other threads unfinished.
#include <gtest/gtest.h>

#include "../grid.h"

TEST_SUITE_GRID(Early, 2, 128);

TEST(Early, AssertBeforeABarrier) {
  ASSERT_NE(grid_index(), 70u);
  __gpu_sync_threads();
}

TEST(Early, SkipBeforeABarrier) {
  if (__gpu_thread_id_x() >= 64) GTEST_SKIP() << "the upper half";
  __gpu_sync_threads();
  ADD_FAILURE() << "the barrier has let half a block through";
}

TEST(Early, SkipBeforeAShuffle) {
  if (__gpu_lane_id() == 0) GTEST_SKIP();
  unsigned first = __gpu_shuffle_idx_u32(~0ull, 0, 7, __gpu_num_lanes());
#ifdef __NVPTX__
  // An AMD wave does not wait for its lanes.
  EXPECT_EQ(first, 7u);
#endif
  (void)first;
}

TEST(Early, SkipHidesNoFailure) {
  if (grid_index() != 200) GTEST_SKIP();
  ADD_FAILURE();
}

// It keeps changing memory, so not even the simulator can prove that it is stuck.
TEST(Early, DISABLED_AssertWhileOthersWait) {
  static volatile unsigned ready, polls;
  ASSERT_NE(grid_index(), 0u);
  while (!ready) polls = polls + 1;
}

TEST(Early, TheNextTestRuns) { __gpu_sync_threads(); }
