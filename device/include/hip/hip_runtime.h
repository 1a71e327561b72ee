// HIP's device side. Every .hip file starts with it. docs/cuda.md says what it has.
#ifndef _GPUC_HIP_RUNTIME_H
#define _GPUC_HIP_RUNTIME_H

#include <gpuc/cuda/prelude.h>
#include <hip/hip_vector_types.h>

#define __GPUC_API(name) hip##name
#include <gpuc/cuda/host_api.h>

extern "C" hipError_t hipHostMalloc(...), hipHostFree(...);

struct hipDeviceProp_t : __gpuc::DeviceProperties {};

enum hipDeviceAttribute_t {
  hipDeviceAttributeMaxThreadsPerBlock,
  hipDeviceAttributeMaxSharedMemoryPerBlock,
  hipDeviceAttributeMultiprocessorCount,
  hipDeviceAttributeWarpSize
};

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name
#define HIP_DYNAMIC_SHARED(T, name) extern __GPUC_SHARED T name[];
#define hipLaunchKernelGGL(kernel, ...) __GPUC_LAUNCH_GGL((kernel), __VA_ARGS__)
#define __GPUC_LAUNCH_GGL(kernel, blocks, threads, shared, stream, ...) \
  (kernel(__VA_ARGS__), (void)__gpuc_kernel_launch(blocks, threads, shared, stream))

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

#endif
