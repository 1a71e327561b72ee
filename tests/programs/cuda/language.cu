// What headers that were written for nvcc or clang count on.
// run:
// schedules: all
// varies: the summary names the device
// stdout-has: [  PASSED  ] 14 tests.
#include <cuda.h>
#include <device_launch_parameters.h>
#include <gtest/gtest.h>

#if !defined(__CUDACC__) || __CUDA_ARCH__ < 700 || defined(__HIPCC__) || CUDART_VERSION < 9000
#error "the macros do not select a header's CUDA device code"
#endif

TEST_SUITE_GRID(Qualifiers, 1, 1);
TEST_SUITE_GRID(Shared, 2, 64);
TEST_SUITE_GRID(Block, 2, 70);

#define HOST_DEVICE __host__ __device__ __forceinline__
#define DEVICE static inline __device__

template <class T> struct Pair {
  T first, second;
  HOST_DEVICE T sum() const { return first + second; }
  __host__ int side() const { return 0; }
  __device__ int side() const;
};
template <class T> __device__ int Pair<T>::side() const { return 1; }

__host__ int side(float) { return cudaDeviceSynchronize(); }
__device__ int side(float) { return 1; }
int other_side() { return 0; }
DEVICE int other_side() { return 1; }
__host__ int reference(int x) { return x + 1; }
__device__ __noinline__ int apart(int x) { return 2 * x; }

TEST(Qualifiers, TheDevicesOverloadIsChosen) {
  EXPECT_EQ(side(1), 1);
  EXPECT_EQ(other_side(), 1);
  EXPECT_EQ(Pair<int>().side(), 1);
}

TEST(Qualifiers, AnyFunctionCanBeCalled) { EXPECT_EQ(reference(apart(Pair<int>{2, 3}.sum())), 11); }

template <int Step> __global__ void __launch_bounds__(256, 2) add(const __grid_constant__ int by, int *to) { *to += Step * by; }
template <class T> __global__ void deduced(T *) {}

#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
#define CHECK(call) \
  if (cudaError_t error = (call)) throw Pair<const char *> { #call, cudaGetErrorString(error) }

void launcher(cudaStream_t stream) {
  int *to;
  cudaDeviceProp device;
  CHECK(cudaGetDeviceProperties(&device, 0));
  CHECK(cudaMalloc(&to, sizeof *to));
  add<2><<<dim3(device.multiProcessorCount, 2), device.warpSize, 0, stream>>>(1, to);
  LAUNCH(deduced, to);
}

TEST(Qualifiers, AKernelIsAFunctionAndItsLauncherIsLeftOut) {
  int total = 1;
  add<3>(5, &total);
  EXPECT_EQ(total, 16);
}

__device__ volatile float one_and_a_bit = 1 + 0x1p-13f;

TEST(Qualifiers, MultiplyAndAddFuseAcrossStatementsButNotInIntrinsics) {
  const float x = one_and_a_bit, y = one_and_a_bit, square = x * x;
  EXPECT_EQ(square - 1, 0x1p-12f + 0x1p-26f);
  EXPECT_EQ(__fmul_rn(y, y) - 1, 0x1p-12f);
}

TEST_GRID_3D(Axes, AreUnsignedAndConvert, 2, 3, 1, 4, 2, 3);
TEST(Axes, AreUnsignedAndConvert) {
  auto x = threadIdx.x;
  testing::StaticAssertTypeEq<decltype(x), unsigned>();
  const dim3 threads = blockDim, blocks(gridDim);
  const uint3 own = threadIdx, block = blockIdx;
  EXPECT_EQ(threads.x * 100 + threads.y * 10 + threads.z, 423u);
  EXPECT_EQ(blocks.x * 100 + blocks.y * 10 + blocks.z, 231u);
  EXPECT_TRUE(own.x == x && own.y == __gpu_thread_id(1) && own.z == __gpu_thread_id(2));
  EXPECT_TRUE(block.x == __gpu_block_id(0) && block.y == __gpu_block_id(1) && block.z == 0);
}

// Each thread gets what its neighbour stored, which is particular to the block.
template <class T> __device__ void expect_exchange(T *slots) {
  slots[threadIdx.x] = T(blockIdx.x + threadIdx.x);
  __syncthreads();
  EXPECT_EQ(T(slots[threadIdx.x ^ 33]), T(blockIdx.x + (threadIdx.x ^ 33)));
  EXPECT_TRUE(__isShared((const void *)slots));
  __syncthreads();
}

__shared__ short at_file_scope[64];

TEST(Shared, WorksInEverySpelling) {
  static __shared__ int first[64];
  __shared__ static volatile float second[64];
  __device__ __shared__ __align__(64) char third[64], fourth[2][64];
  expect_exchange(first);
  expect_exchange(const_cast<float *>(second));
  expect_exchange(third);
  [=] { expect_exchange(fourth[1]); }();
  expect_exchange(at_file_scope);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(third) % 64, 0u);
}

TEST(Shared, AScalarIsNotMadePrivate) {
  __shared__ unsigned chosen;
  if (threadIdx.x == 40) chosen = blockIdx.x + 7;
  __syncthreads();
  EXPECT_EQ(chosen, blockIdx.x + 7);
}

struct Slots {
  int at[64];
  __device__ Slots() {}
  __device__ ~Slots() {}
};

TEST(Shared, MayHaveAnEmptyConstructor) {
  __shared__ Slots slots;
  expect_exchange(slots.at);
}

template <class T> struct Dynamic {
  __device__ operator T *() {
    extern __shared__ double4 storage[];
    return reinterpret_cast<T *>(storage);
  }
};

TEST_SUITE_SHARED(Shared, 64 * sizeof(int));
TEST(Shared, TakesTheSuitesDynamicSize) { expect_exchange<int>(Dynamic<int>()); }

TEST_SHARED(Shared, TakesItsOwnDynamicSizeBesideStaticVariables, 64 * sizeof(double));
TEST(Shared, TakesItsOwnDynamicSizeBesideStaticVariables) {
  __shared__ int kept[64];
  kept[threadIdx.x] = -1;
  expect_exchange<double>(Dynamic<double>());
  EXPECT_EQ(kept[63 - threadIdx.x], -1);
}

// Together these have more than a kernel may.
template <int Tag> __device__ __noinline__ void fill_two_large_arrays() {
  __shared__ int low[3000], high[3000];
  low[2999 - threadIdx.x] = low[threadIdx.x] = Tag;
  expect_exchange(high);
  expect_exchange(high + 3000 - 64);
  EXPECT_EQ(low[threadIdx.x ^ 1] + low[2999 - (threadIdx.x ^ 1)], 2 * Tag);
}
TEST(Shared, IsReusedByOneTest) { fill_two_large_arrays<1000>(); }
TEST(Shared, IsReusedByAnother) { fill_two_large_arrays<2000>(); }
TEST(Shared, IsReusedByAThird) { fill_two_large_arrays<3000>(); }

TEST(Block, BarriersCountVotes) {
  EXPECT_EQ(__syncthreads_count(threadIdx.x % 3 == 0), 24);
  EXPECT_EQ(__syncthreads_count(256 * (threadIdx.x > 64)), 5);
  EXPECT_TRUE(__syncthreads_and(2));
  EXPECT_FALSE(__syncthreads_and(threadIdx.x != 69));
  EXPECT_TRUE(__syncthreads_or(threadIdx.x == 69));
  EXPECT_FALSE(__syncthreads_or(0));
}
