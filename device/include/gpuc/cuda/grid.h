// A thread's place in its grid.
#ifndef _GPUC_CUDA_GRID_H
#define _GPUC_CUDA_GRID_H

#include <gpuc/cuda/vectors.h>
#include <gpuintrin.h>

// Properties, so that `threadIdx.x` is an `unsigned` to templates, `auto` and printf.
#define __GPUC_AXES(variable, read)                                                 \
  namespace __gpuc {                                                                \
  struct variable##Type {                                                           \
    __declspec(property(get = __x)) unsigned x;                                     \
    __declspec(property(get = __y)) unsigned y;                                     \
    __declspec(property(get = __z)) unsigned z;                                     \
    __GPUC_INTRINSIC unsigned __x() { return read##_x(); }                          \
    __GPUC_INTRINSIC unsigned __y() { return read##_y(); }                          \
    __GPUC_INTRINSIC unsigned __z() { return read##_z(); }                          \
    operator uint3() const { return {__x(), __y(), __z()}; }                        \
    template <class = void> operator dim3() const { return {__x(), __y(), __z()}; } \
  };                                                                                \
  }                                                                                 \
  constexpr __gpuc::variable##Type variable {}

__GPUC_AXES(threadIdx, __gpu_thread_id);
__GPUC_AXES(blockIdx, __gpu_block_id);
__GPUC_AXES(blockDim, __gpu_num_threads);
__GPUC_AXES(gridDim, __gpu_num_blocks);
#undef __GPUC_AXES

// CUDA code assumes 32, so there each half of a 64-lane wave is a warp.
#if defined(__HIPCC__) && defined(__GFX9__)
constexpr int warpSize = 64;
#else
constexpr int warpSize = 32;
#endif

#endif
