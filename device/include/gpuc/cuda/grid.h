// A thread's place in its grid.
#ifndef _GPUC_CUDA_GRID_H
#define _GPUC_CUDA_GRID_H

#include <gpuc/cuda/vectors.h>
#include <gpuintrin.h>

// The driver adds the calls of these functions, and then removes the ones that have none.
#define __GPUC_FOR_DRIVER extern "C" __inline__ __attribute__((__used__, __always_inline__, __nodebug__))

// Nothing defines the variables: a function that uses one gets a copy. These use the builtins, as the
// driver's calls have no line that a function with lines of its own could be inlined at.
#define __GPUC_AXES(Type, variable, read)                       \
  extern const Type variable;                                   \
  __GPUC_FOR_DRIVER void __gpuc_read_##variable(Type *__axes) { \
    __axes->x = read##_x();                                     \
    __axes->y = read##_y();                                     \
    __axes->z = read##_z();                                     \
  }

#ifdef __NVPTX__
__GPUC_AXES(uint3, threadIdx, __nvvm_read_ptx_sreg_tid)
__GPUC_AXES(uint3, blockIdx, __nvvm_read_ptx_sreg_ctaid)
__GPUC_AXES(dim3, blockDim, __nvvm_read_ptx_sreg_ntid)
__GPUC_AXES(dim3, gridDim, __nvvm_read_ptx_sreg_nctaid)
#else
__GPUC_INTRINSIC unsigned __gpuc_blocks_x() { return __builtin_amdgcn_grid_size_x() / __builtin_amdgcn_workgroup_size_x(); }
__GPUC_INTRINSIC unsigned __gpuc_blocks_y() { return __builtin_amdgcn_grid_size_y() / __builtin_amdgcn_workgroup_size_y(); }
__GPUC_INTRINSIC unsigned __gpuc_blocks_z() { return __builtin_amdgcn_grid_size_z() / __builtin_amdgcn_workgroup_size_z(); }
__GPUC_AXES(uint3, threadIdx, __builtin_amdgcn_workitem_id)
__GPUC_AXES(uint3, blockIdx, __builtin_amdgcn_workgroup_id)
__GPUC_AXES(dim3, blockDim, __builtin_amdgcn_workgroup_size)
__GPUC_AXES(dim3, gridDim, __gpuc_blocks)
#endif

extern "C" __attribute__((__noreturn__)) void __assert_fail(const char *, const char *, unsigned, const char *);

// What a kernel with __launch_bounds__ starts with, where it is called as a function.
__GPUC_FOR_DRIVER void __gpuc_check_block(unsigned __most, const char *__rule, const char *__file, unsigned __line,
                                          const char *__kernel) {
  if (blockDim.x * blockDim.y * blockDim.z > __most) __assert_fail(__rule, __file, __line, __kernel);
}

#undef __GPUC_AXES
#undef __GPUC_FOR_DRIVER

// CUDA code assumes 32, so there each half of a 64-lane wave is a warp.
// Only code for waves of 32 lanes has that built-in function.
#if defined(__HIPCC__) && defined(__AMDGCN__) && !__has_builtin(__builtin_amdgcn_ballot_w32)
constexpr int warpSize = 64;
#else
constexpr int warpSize = 32;
#endif

#endif
