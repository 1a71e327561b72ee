// A race fails a test under every schedule, even where the result comes out right.
// run:
// sim-only: a GPU does not look for races
// nvidia-only: a wave's lanes run in lockstep, so they do not race
// schedules: all
// varies: the schedule decides which threads the report names
// status: 1
// stdout-has: data race at offset
// stdout-has: missing_barrier.cu:17:
// stdout-has: missing_barrier.cu:18:
// run: --no-check races
// sim-only: the option is for the simulator
#include <gtest/gtest.h>

__global__ void rotate(int *words) {
  __shared__ int copy[32];
  copy[threadIdx.x] = words[threadIdx.x];
  words[threadIdx.x] = copy[(threadIdx.x + 1) % 32];
}

int words[32] = {7};
TEST_GRID(Rotate, OneWarp, 1, 32);
TEST(Rotate, OneWarp) { rotate(words); }
TEST_AFTER(Rotate, OneWarp) { EXPECT_EQ(words[31], 7); }
