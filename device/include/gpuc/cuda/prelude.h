// What CUDA and HIP share. As with the vendors' headers, a plain C++ file gets only the types.
#ifndef _GPUC_CUDA_PRELUDE_H
#define _GPUC_CUDA_PRELUDE_H

#ifndef __cplusplus
#error "CUDA's and HIP's headers need C++; name the file .cu or .hip"
#endif

#include <gpuc/cuda/qualifiers.h>
#include <gpuc/cuda/vectors.h>
#include <stddef.h>

namespace __gpuc {
// What launchers ask of a device.
struct DeviceProperties {
  char name[256], gcnArchName[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  int major, minor, multiProcessorCount, warpSize, regsPerBlock, l2CacheSize;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxThreadsDim[3], maxGridSize[3];
};
}  // namespace __gpuc

#if defined(__CUDACC__) || defined(__HIPCC__)

// For NVIDIA, this header of clang's would define the macro for a host too.
#if defined(__GPUC_HOST_PASS) && defined(__NVPTX__)
#define __CUDA_ARCH__ __CUDA_ARCH_LIST__
#include <gpuintrin.h>
#undef __CUDA_ARCH__
#endif

// A host's compiler reads test bodies too, which may use this as a number. It is still no macro.
#if defined(__GPUC_HOST_PASS) && defined(__CUDACC__)
constexpr int __CUDA_ARCH__ = __CUDA_ARCH_LIST__;
#endif

// Device code uses these without including them.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <new>

#include <gpuc/cuda/atomics.h>
#include <gpuc/cuda/grid.h>
#include <gpuc/cuda/integers.h>
#include <gpuc/cuda/math.h>
#include <gpuc/cuda/memory.h>
#include <gpuc/cuda/packed.h>
#include <gpuc/cuda/rounding.h>
#include <gpuc/cuda/sync.h>
#include <gpuc/cuda/warp.h>

// The vendors' compilers have these from the host's <sys/types.h>.
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

// The driver rewrites `<<<...>>>` into a call of this, and its link reports any that is used.
namespace __gpuc {
struct Launch {
  template <class... Arguments> void operator()(Arguments &&...) const {}
};
}  // namespace __gpuc
extern "C" __gpuc::Launch __gpuc_kernel_launch(dim3 __blocks, dim3 __threads, size_t __shared = 0, const void *__stream = nullptr);

#endif
#endif
