// Transposes a matrix through tiles in shared memory, so that both its reads and its writes coalesce.
#pragma once

#include <cuda_runtime.h>

constexpr int kTile = 32, kTileRowsAtOnce = 8;

// `in` has `rows` rows of `columns`. A block is kTile by kTileRowsAtOnce threads.
template <typename T> __global__ void transpose_kernel(const T *__restrict__ in, T *__restrict__ out, int rows, int columns) {
  // The spare column puts the elements of a column in different banks.
  __shared__ T tile[kTile][kTile + 1];
  const int left = blockIdx.x * kTile, top = blockIdx.y * kTile, x = threadIdx.x;

  for (int y = threadIdx.y; y < kTile; y += kTileRowsAtOnce)
    if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
  __syncthreads();
  for (int y = threadIdx.y; y < kTile; y += kTileRowsAtOnce)
    if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}

inline void transpose(const float *in, float *out, int rows, int columns) {
  const dim3 blocks((columns + kTile - 1) / kTile, (rows + kTile - 1) / kTile), threads(kTile, kTileRowsAtOnce);
  transpose_kernel<<<blocks, threads>>>(in, out, rows, columns);
}
