// Sums an array: within each warp by shuffles, then across the block's warps, then across blocks.
#pragma once

#include <cuda_runtime.h>

template <typename T> __device__ __forceinline__ T warp_sum(T value) {
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(0xffffffff, value, distance);
  return value;
}

// Adds to *total. A block must be a whole number of warps.
template <typename T> __global__ void sum_kernel(const T *__restrict__ values, int count, T *total) {
  __shared__ T warp_totals[32];
  const unsigned lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;

  T sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) sum += __ldg(&values[i]);
  sum = warp_sum(sum);
  if (lane == 0) warp_totals[warp] = sum;
  __syncthreads();

  if (warp == 0) {
    sum = warp_sum(lane < blockDim.x / warpSize ? warp_totals[lane] : T(0));
    if (lane == 0) atomicAdd(total, sum);
  }
}

// The host's side stays in the header. It is an error only if a test calls it.
inline cudaError_t sum(const float *values, int count, float *total, cudaStream_t stream) {
  cudaMemsetAsync(total, 0, sizeof *total, stream);
  sum_kernel<<<min(count / 256 + 1, 1024), 256, 0, stream>>>(values, count, total);
  return cudaGetLastError();
}
