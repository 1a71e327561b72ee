// With 48 threads the second warp has 16 lanes, and the sum reads lanes that do not exist.
// run:
// sim-only: a GPU does not know which values are garbage
// nvidia-only: on AMD such a lane gives zero
// status: 1
// stdout-has: shuffled from a lane that does not exist
// stdout-has: garbage_shuffle.cu:12:
#include <gtest/gtest.h>

__global__ void sum(int *out) {
  int v = 1;
  for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
  if (threadIdx.x % 32 == 0) atomicAdd(out, v);
}

int total;
TEST_GRID(Shuffle, PartialWarp, 1, 48);
TEST(Shuffle, PartialWarp) { sum(&total); }
TEST_AFTER(Shuffle, PartialWarp) { EXPECT_EQ(total, 48); }
