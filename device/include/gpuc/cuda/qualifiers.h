// CUDA's and HIP's qualifiers. All code and data are the device's, so most of them expand to nothing.
#ifndef _GPUC_CUDA_QUALIFIERS_H
#define _GPUC_CUDA_QUALIFIERS_H

#define __host__
#define __device__
#define __constant__
#define __managed__
#define __grid_constant__
#define __maxnreg__(registers)
#define __inline_hint__
#define __forceinline__ __inline__ __attribute__((__always_inline__))
#define __align__(bytes) __attribute__((__aligned__(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

#if defined(__CUDACC__) || defined(__HIPCC__)
// A program calls its kernels as functions. In a module, the driver makes kernels of them.
// For AMD, clang cannot mix annotations that have arguments with ones that have none.
#define __global__ __attribute__((__annotate__("gpuc.global", 0)))
#define __launch_bounds__(...) __attribute__((__annotate__("gpuc.launch_bounds", __VA_ARGS__)))
#define __shared__ static __GPUC_SHARED

// The driver writes these into the text. It moves what is in this section to shared memory.
#define __GPUC_SHARED __attribute__((__section__(".gpuc.shared"), __no_destroy__))
#define __GPUC_NOINLINE __attribute__((__noinline__))
#define __GPUC_PREFERRED __attribute__((__enable_if__(true, "")))
#else
#define __global__
#define __launch_bounds__(...)
#endif

// Static, because CUDA and HIP files in one program differ. With no lines of its own, a fault in
// an intrinsic is reported at the call.
#define __GPUC_INTRINSIC static __inline__ __attribute__((__always_inline__, __nodebug__, __unused__))

#endif
