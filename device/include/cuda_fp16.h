// CUDA's __half and __half2. docs/half.md says what there is.
#ifndef _GPUC_CUDA_FP16_H
#define _GPUC_CUDA_FP16_H

#include <gpuc/cuda/prelude.h>

#define __GPUC_NATIVE _Float16
#define __GPUC_ONE __half
#define __GPUC_TWO __half2
#define __GPUC_ONE_RAW __half_raw
#define __GPUC_TWO_RAW __half2_raw
#define __GPUC_NAMED(before, after) before##half##after
#define __GPUC_TWIN __half2half2
#define __GPUC_C_NAME(name) name##f16
#define __GPUC_C_LOG logf16
#if !defined(__CUDA_NO_HALF_CONVERSIONS__) && !defined(__HIP_NO_HALF_CONVERSIONS__)
#define __GPUC_CONVERSIONS
#endif
#if !defined(__CUDA_NO_HALF_OPERATORS__) && !defined(__HIP_NO_HALF_OPERATORS__)
#define __GPUC_ONE_OPERATORS
#endif
#if !defined(__CUDA_NO_HALF2_OPERATORS__) && !defined(__HIP_NO_HALF_OPERATORS__)
#define __GPUC_TWO_OPERATORS
#endif
#include <gpuc/cuda/half/define.h>

#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif
typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)

#endif
