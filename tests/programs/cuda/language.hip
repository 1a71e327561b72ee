// What HIP has beyond CUDA. It holds for warps of any size.
// run:
// schedules: all
// varies: the summary names the device
// stdout-has: [  PASSED  ] 4 tests.
#include <gtest/gtest.h>
#include <hip/hip_runtime.h>

#if !defined(__HIPCC__) || !__HIP_DEVICE_COMPILE__ || defined(__HIP_PLATFORM_AMD__) != defined(__AMDGPU__)
#error "the macros do not select a header's HIP device code"
#endif

TEST_SUITE_GRID(Hip, 2, 128);

template <class T, int Scale> __global__ void reverse(T *result) {
  HIP_DYNAMIC_SHARED(T, slots)
  slots[hipThreadIdx_x] = Scale * hipThreadIdx_x + hipBlockIdx_x;
  __syncthreads();
  *result = slots[hipBlockDim_x - 1 - hipThreadIdx_x];
}

hipError_t launcher(unsigned *result, hipStream_t stream) {
  hipLaunchKernelGGL(HIP_KERNEL_NAME(reverse<unsigned, 3>), dim3(2), dim3(128), 512, stream, result);
  return hipGetLastError();
}

TEST_SHARED(Hip, KernelsUseItsMacros, 512);
TEST(Hip, KernelsUseItsMacros) {
  unsigned result = 0;
  reverse<unsigned, 2>(&result);
  EXPECT_EQ(result, 2 * (127 - threadIdx.x) + blockIdx.x);
}

TEST(Hip, WarpFunctionsNeedNoMask) {
  const int lane = __lane_id();
  EXPECT_EQ(__shfl(lane * 0.5, 3), 1.5);
  EXPECT_EQ(__shfl_xor(lane, warpSize / 2), lane ^ warpSize / 2);
  EXPECT_EQ(__shfl_down(lane, 1), min(lane + 1, warpSize - 1));
  EXPECT_EQ(__shfl_up(lane, 1, 8), lane % 8 ? lane - 1 : lane);
  EXPECT_EQ(__ballot(lane == warpSize - 1), 1ull << (warpSize - 1));
  EXPECT_EQ(__match_any(lane / 2), 3ull << (lane & ~1));
  EXPECT_TRUE(__any(lane == 5));
  EXPECT_FALSE(__all(lane != 5));
}

TEST(Hip, VectorsHaveOperators) {
  float4 v = make_float4(1, 2, 3, 4);
  v *= 2;
  v += 1.0 - make_float4(0, 0, 0, 9) / make_float4(1, 1, 1, 3);
  EXPECT_TRUE(-v == make_float4(-3, -5, -7, -6));
  EXPECT_TRUE(v != make_float4(3, 5, 7, 0));
  EXPECT_TRUE((~make_uchar3(1, 2, 3) >> 1 & 0x3f) == make_uchar3(63, 62, 62));
}

__device__ float largest = -1e9f, debt;
__device__ double smallest;
__device__ unsigned long wide;

TEST(Hip, HasAtomicsForMoreTypes) {
  const int own = blockIdx.x * blockDim.x + threadIdx.x;
  atomicMax(&largest, own == 7 ? NAN : own - 300.0f);
  atomicMin_system(&smallest, 100.0 - own);
  atomicSub(&debt, 0.5f);
  atomicAdd(&wide, 1ul << 32);
}
TEST_AFTER(Hip, HasAtomicsForMoreTypes) {
  EXPECT_EQ(largest, -45);
  EXPECT_EQ(smallest, -155);
  EXPECT_EQ(atomicCAS(&debt, -128.0f, 1.0f), -128);
  EXPECT_EQ(debt, 1);
  EXPECT_EQ(wide, 1ul << 40);
}
