// CUDA's __nv_bfloat16 and __nv_bfloat162. docs/half.md says what there is.
#ifndef _GPUC_CUDA_BF16_H
#define _GPUC_CUDA_BF16_H

#include <cuda_fp16.h>

#define __GPUC_NATIVE __bf16
#define __GPUC_ONE __nv_bfloat16
#define __GPUC_TWO __nv_bfloat162
#define __GPUC_ONE_RAW __nv_bfloat16_raw
#define __GPUC_TWO_RAW __nv_bfloat162_raw
#define __GPUC_NAMED(before, after) before##bfloat16##after
#define __GPUC_TWIN __bfloat162bfloat162
#define __GPUC_C_NAME(name) name##bf16
#define __GPUC_C_LOG log_bf16
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __GPUC_CONVERSIONS
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __GPUC_ONE_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __GPUC_TWO_OPERATORS
#endif
#include <gpuc/cuda/half/define.h>

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)

#endif
