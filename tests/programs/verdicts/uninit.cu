// Kernels that read what nothing has written. Each report gives the line of the read.
// build: -Wno-uninitialized
// run: -- --gtest_filter=Uninit.Local
// sim-only: a GPU does not know what has been written
// status: 1
// stdout-has: the local variable `acc`
// stdout-has: uninit.cu:36:
// run: -- --gtest_filter=Uninit.Registers
// sim-only: a GPU does not know what has been written
// status: 1
// stdout-has: the local variable `sums`
// run: -- --gtest_filter=Uninit.EachRound
// sim-only: a GPU does not know what has been written
// status: 1
// stdout-has: the local variable `value`
// run: -- --gtest_filter=Uninit.Shared
// sim-only: a GPU does not know what has been written
// status: 1
// nvidia-stdout-has: read from the shared variable `peak(float*, int)::s`
// stdout-has: uninit.cu:95:
// run: -- --gtest_filter=Uninit.SharedFlag
// sim-only: a GPU does not know what has been written
// status: 1
// nvidia-stdout-has: ::found`, where nothing had written it
// run: -- --gtest_filter=Heap.*
// sim-only: a GPU does not know what has been written
// status: 1
// stdout-has: read from a heap block (16 bytes)
// stdout-has: uninit.cu:75:
#include <gtest/gtest.h>

float a[4] = {1, 2, 3, 4}, r;
int *bins;

__global__ void dot(const float *a, int n, float *out) {
  float acc;
  for (int i = 0; i < n; i++) acc += a[i];
  *out = acc;
}

TEST(Uninit, Local) {
  dot(a, 4, &r);
  EXPECT_EQ(r, 10);
}

// The optimiser keeps this array in registers.
__global__ void dot_by_pairs(const float *a, int n, float *out) {
  float sums[2];
  sums[0] = 0;
  for (int i = 0; i < n; i += 2)
    for (int j = 0; j < 2; j++) sums[j] += a[i + j];
  *out = sums[0] + sums[1];
}

TEST(Uninit, Registers) {
  dot_by_pairs(a, 4, &r);
  EXPECT_EQ(r, 10);
}

// A variable in a loop does not keep the last round's value.
__global__ void sum_small(const float *a, int n, float *out) {
  *out = 0;
  for (int i = 0; i < n; i++) {
    float value;
    if (a[i] < 3) value = 1;
    *out += value;
  }
}

TEST(Uninit, EachRound) {
  sum_small(a, 4, &r);
  EXPECT_EQ(r, 4);
}

__global__ void count(int *bins) { atomicAdd(&bins[threadIdx.x % 4], 1); }

struct Heap : testing::Test {
  // The block gets bytes that were zero.
  static void SetUpTestSuite() {
    free(bins = static_cast<int *>(calloc(4, sizeof(int))));
    bins = static_cast<int *>(malloc(16));
  }
};

TEST_GRID(Heap, NotCleared, 1, 32);
TEST_F(Heap, NotCleared) { count(bins); }
TEST_AFTER(Heap, NotCleared) { EXPECT_EQ(bins[0], 8); }

__global__ void peak(float *out, int n) {
  __shared__ float s[32];
  if (int(threadIdx.x) < n) s[threadIdx.x] = 5 + threadIdx.x;
  __syncthreads();
  if (threadIdx.x != 0) return;
  float m = s[0];
  for (int i = 1; i < 32; i++) m = fmaxf(m, s[i]);
  *out = m;
}

TEST_GRID(Uninit, Shared, 1, 32);
TEST(Uninit, Shared) { peak(&r, 31); }
TEST_AFTER(Uninit, Shared) { EXPECT_EQ(r, 35); }

// The flag only ever gets one value, which the optimiser could take it to have from the start.
__global__ void any_negative(const float *a, float *out) {
  __shared__ int found;
  if (a[threadIdx.x] < 0) found = 1;
  __syncthreads();
  *out = found;
}

TEST_GRID(Uninit, SharedFlag, 1, 4);
TEST(Uninit, SharedFlag) { any_negative(a, &r); }
TEST_AFTER(Uninit, SharedFlag) { EXPECT_EQ(r, 1); }
