// Kernels write past the end of outputs that no test reads. As in a real launch, the stores stay.
// run: -- --gtest_filter=Scale.*
// sim-only: a GPU does not check the bounds of a variable
// status: 1
// nvidia-stdout-has: `saved`
// stdout-has: [  FAILED  ] Scale.Doubles
// run: -- --gtest_filter=Mark.*
// sim-only: a GPU does not check the bounds of a variable
// status: 1
// nvidia-only: AMD's code has bounds for each section, and not for each variable
// stdout-has: marks`
// stdout-has: [  FAILED  ] Mark.Everything
#include <gtest/gtest.h>

__global__ void scale(const float *in, float *out, float *saved, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
  saved[i] = 1;
}

float in[100] = {3}, out[100], saved[100];
TEST_GRID(Scale, Doubles, 4, 256);
TEST(Scale, Doubles) { scale(in, out, saved, 100); }
TEST_AFTER(Scale, Doubles) { EXPECT_EQ(out[0], 6); }

static __device__ int marks[100];
static __global__ void mark() { marks[threadIdx.x] = 1; }

TEST_GRID(Mark, Everything, 1, 101);
TEST(Mark, Everything) { mark(); }
