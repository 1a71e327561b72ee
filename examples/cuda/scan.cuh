// Running totals within each block's part of an array.
#pragma once

#include <cuda_runtime.h>

struct Plus {
  template <typename T> __host__ __device__ T operator()(T a, T b) const { return a + b; }
};

// Needs 2 * blockDim.x elements of dynamic shared memory: each round reads one half and writes the other.
template <typename T, typename Operation>
__global__ void __launch_bounds__(1024) block_scan_kernel(const T *in, T *out, int count, Operation operation) {
  extern __shared__ __align__(16) unsigned char storage[];
  T *from = reinterpret_cast<T *>(storage), *to = from + blockDim.x;
  const unsigned own = threadIdx.x;
  const int index = blockIdx.x * blockDim.x + own;

  from[own] = index < count ? in[index] : T();
  __syncthreads();
  for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
    to[own] = own >= distance ? operation(from[own - distance], from[own]) : from[own];
    __syncthreads();
    T *written = to;
    to = from;
    from = written;
  }
  if (index < count) out[index] = from[own];
}

inline void block_scan(const int *in, int *out, int count, int threads) {
  block_scan_kernel<<<(count + threads - 1) / threads, threads, 2 * threads * sizeof(int)>>>(in, out, count, Plus());
}
