// Counts samples into bins: first in each block's shared memory, and then in the result.
#pragma once

#include <cuda_runtime.h>

struct Range {
  float low, high;
};

__constant__ Range histogram_range;

// A sample outside the range goes to the nearest bin.
__host__ __device__ inline int bin_of(float sample, Range range, int bins) {
  const float place = (sample - range.low) / (range.high - range.low) * bins;
#ifdef __CUDA_ARCH__
  return min(max(__float2int_rd(place), 0), bins - 1);
#else
  return place > 0 ? place < bins ? int(place) : bins - 1 : 0;
#endif
}

// Adds to `counts`. Needs an `unsigned` of dynamic shared memory for each bin.
__global__ void histogram_kernel(const float4 *samples, int quads, unsigned *counts, int bins) {
  extern __shared__ unsigned block_counts[];
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) block_counts[bin] = 0;
  __syncthreads();

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < quads; i += gridDim.x * blockDim.x) {
    const float4 quad = samples[i];
    const float four[] = {quad.x, quad.y, quad.z, quad.w};
    for (float sample : four) atomicAdd_block(&block_counts[bin_of(sample, histogram_range, bins)], 1);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) atomicAdd(&counts[bin], block_counts[bin]);
}

inline void histogram(const float4 *samples, int quads, Range range, unsigned *counts, int bins) {
  cudaMemcpyToSymbol(histogram_range, &range, sizeof range);
  cudaMemset(counts, 0, bins * sizeof *counts);
  histogram_kernel<<<64, 256, bins * sizeof *counts>>>(samples, quads, counts, bins);
}
