/* Sends the math of clang's headers to gpuc: what they take from NVIDIA's and AMD's libraries, and the built-in
 * functions, which a back end would approximate or reject. Functions with one exact result are left alone.
 */
#ifndef _GPUC_DETAIL_MATH_NAMES_H
#define _GPUC_DETAIL_MATH_NAMES_H

#include <gpuc/math/lists.h>

#if defined(__CUDACC__) || defined(__HIP__)
#define __GPUC_ON_DEVICE __device__
#else
#define __GPUC_ON_DEVICE
#endif

/* Gives the vendor's function a body, so that clang takes none from the vendor's library. */
#define __GPUC_FORWARD(result, theirs, ours, parameters, arguments) \
    __GPUC_ON_DEVICE result __gpuc_for_##theirs parameters __asm__(#ours); \
    extern __inline__ __attribute__((gnu_inline, always_inline)) __GPUC_ON_DEVICE result theirs parameters { \
        return __gpuc_for_##theirs arguments; \
    }

/* `kind` says what the function takes and returns, for the type T. */
#ifdef __AMDGCN__
#define __GPUC_VENDORS(kind, stem, ours) kind(double, __ocml_##stem##_f64, ours) kind(float, __ocml_##stem##_f32, ours##f)
#else
#define __GPUC_VENDORS(kind, stem, ours) kind(double, __nv_##stem, ours) kind(float, __nv_##stem##f, ours##f)
#endif
#define __GPUC_OF_1(T, theirs, ours) __GPUC_FORWARD(T, theirs, ours, (T x), (x))
#define __GPUC_OF_2(T, theirs, ours) __GPUC_FORWARD(T, theirs, ours, (T x, T y), (x, y))
#define __GPUC_OF_ORDER(T, theirs, ours) __GPUC_FORWARD(T, theirs, ours, (int n, T x), (n, x))
#define __GPUC_OF_POWER(T, theirs, ours) __GPUC_FORWARD(T, theirs, ours, (T x, int n), (x, n))

#define __GPUC_MATH_PRAGMA(text) _Pragma(#text)
#define __GPUC_RENAME(built_in, ours) __GPUC_MATH_PRAGMA(redefine_extname built_in ours)
#define __GPUC_OURS(name, count, f16_name, bf16_name, result) \
    __GPUC_VENDORS(__GPUC_OF_##count, name, name) \
    __GPUC_RENAME(__builtin_##name, name) __GPUC_RENAME(__builtin_##name##f, name##f)

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __AMDGCN__
__GPUC_VENDORS(__GPUC_OF_1, i0, cyl_bessel_i0)
__GPUC_VENDORS(__GPUC_OF_1, i1, cyl_bessel_i1)
__GPUC_VENDORS(__GPUC_OF_1, ncdf, normcdf)
__GPUC_VENDORS(__GPUC_OF_1, ncdfinv, normcdfinv)
#define __GPUC_OF_ANGLE(T, theirs, ours) \
    __GPUC_FORWARD(T, theirs, ours, (T x, __attribute__((opencl_private)) T *cosine), (x, cosine))
__GPUC_VENDORS(__GPUC_OF_POWER, pown, __gpuc_pown)
__GPUC_VENDORS(__GPUC_OF_ANGLE, sincos, __gpuc_ocml_sincos)
__GPUC_VENDORS(__GPUC_OF_ANGLE, sincospi, __gpuc_ocml_sincospi)
#else
#define __GPUC_OF_ANGLE(T, theirs, ours) __GPUC_FORWARD(void, theirs, ours, (T x, T *sine, T *cosine), (x, sine, cosine))
__GPUC_VENDORS(__GPUC_OF_POWER, powi, __gpuc_pown)
__GPUC_VENDORS(__GPUC_OF_ANGLE, sincos, sincos)
__GPUC_VENDORS(__GPUC_OF_ANGLE, sincospi, sincospi)
#endif

__GPUC_EACH_IN_VENDORS(__GPUC_OURS)

#ifdef __cplusplus
}
#endif

/* clang's header for AMD has these as loops of its own, which are unstable. An overload with a condition outranks them. */
#ifdef __HIP__
#define __GPUC_OUTRANK(T, name) \
    static __device__ __inline__ __attribute__((always_inline, unused)) T name(int n, T x) \
        __attribute__((enable_if(true, ""))) { return gpuc_##name(n, x); }
__GPUC_OUTRANK(double, jn)
__GPUC_OUTRANK(float, jnf)
__GPUC_OUTRANK(double, yn)
__GPUC_OUTRANK(float, ynf)
#endif

/* In C the pragma has no effect on a built-in function. These are the ones that clang's header for AMD calls. */
#if !defined(__cplusplus) && defined(__AMDGCN__)
#define __builtin_expf __gpuc_for___ocml_exp_f32
#define __builtin_exp10f __gpuc_for___ocml_exp10_f32
#define __builtin_exp2f __gpuc_for___ocml_exp2_f32
#define __builtin_logf __gpuc_for___ocml_log_f32
#define __builtin_log10f __gpuc_for___ocml_log10_f32
#define __builtin_log2f __gpuc_for___ocml_log2_f32
#endif

#endif
