// The fast intrinsics, and the math functions that CUDA has beyond <math.h>.
#ifndef _GPUC_CUDA_MATH_H
#define _GPUC_CUDA_MATH_H

#include <gpuc/cuda/qualifiers.h>
#include <gpuc/math.h>
#include <gpuc/math/lists.h>
#include <math.h>

// The hardware takes a subnormal for zero. CUDA's intrinsics do not, so they scale around it.
namespace __gpuc {
__GPUC_INTRINSIC float scale_of(float __x) { return __builtin_fabsf(__x) < __FLT_MIN__ ? 1 << 24 : 1; }
__GPUC_INTRINSIC float fast_log2(float __x) {
  const float __scale = scale_of(__x), __log = gpuc_fast_log2f(__x * __scale);
  return __scale == 1 ? __log : __log - 24;
}
__GPUC_INTRINSIC float fast_exp2(float __x) {
  const bool __is_tiny = __x < -126;
  const float __power = gpuc_fast_exp2f(__is_tiny ? __x / 2 : __x);
  return __is_tiny ? __power * __power : __power;
}
}  // namespace __gpuc

__GPUC_INTRINSIC float __sinf(float __x) { return gpuc_fast_sinf(__x); }
__GPUC_INTRINSIC float __cosf(float __x) { return gpuc_fast_cosf(__x); }
__GPUC_INTRINSIC float __tanf(float __x) { return gpuc_fast_tanf(__x); }
__GPUC_INTRINSIC void __sincosf(float __x, float *__sine, float *__cosine) { gpuc_fast_sincosf(__x, __sine, __cosine); }
__GPUC_INTRINSIC float __expf(float __x) { return __gpuc::fast_exp2(__x * float(M_LOG2E)); }
__GPUC_INTRINSIC float __exp10f(float __x) { return __gpuc::fast_exp2(__x * float(M_LN10 * M_LOG2E)); }
__GPUC_INTRINSIC float __logf(float __x) { return __gpuc::fast_log2(__x) * float(M_LN2); }
__GPUC_INTRINSIC float __log2f(float __x) { return __gpuc::fast_log2(__x); }
__GPUC_INTRINSIC float __log10f(float __x) { return __gpuc::fast_log2(__x) * float(M_LN2 * M_LOG10E); }
__GPUC_INTRINSIC float __powf(float __x, float __y) { return __gpuc::fast_exp2(__y * __gpuc::fast_log2(__x)); }
__GPUC_INTRINSIC float __fdividef(float __x, float __y) {
  const float __scale = __gpuc::scale_of(__y);
  return __x * __scale * gpuc_fast_divf(1, __y * __scale);
}
#if defined(__NVPTX__) && __CUDA_ARCH_LIST__ >= 750
__GPUC_INTRINSIC float __tanhf(float __x) { return gpuc_fast_tanhf(__x); }
#else
__GPUC_INTRINSIC float __tanhf(float __x) { return tanhf(__x); }
#endif
__GPUC_INTRINSIC float __saturatef(float __x) { return __x > 1 ? 1 : __x > 0 ? __x : 0; }
__GPUC_INTRINSIC float __frsqrt_rn(float __x) { return rsqrt(double(__x)); }
__GPUC_INTRINSIC float fdividef(float __x, float __y) { return __x / __y; }
__GPUC_INTRINSIC double fdivide(double __x, double __y) { return __x / __y; }

namespace __gpuc {

// The Euclidean length of finite or infinite numbers, or its reciprocal, with no overflow on the way.
template <class Real> double length(int __count, const Real *__numbers, bool __reciprocal) {
  double __largest = 0, __sum = 0;
  for (int __i = 0; __i < __count; __i++) __largest = fmax(__largest, fabs(double(__numbers[__i])));
  if (__builtin_isinf(__largest)) return __reciprocal ? 0 : __largest;
  const int __scale = __largest == 0 ? 0 : ilogb(__largest);
  for (int __i = 0; __i < __count; __i++) {
    const double __scaled = ldexp(double(__numbers[__i]), -__scale);
    __sum = fma(__scaled, __scaled, __sum);
  }
  return __reciprocal ? ldexp(rsqrt(__sum), -__scale) : ldexp(sqrt(__sum), __scale);
}

}  // namespace __gpuc

// A template, so that it gives way to any other header's overload, and an integer counts as a double.
#define __GPUC_FLOAT_OVERLOAD(name, count, ...) __GPUC_FLOAT_OVERLOAD_##count(name)
#define __GPUC_FLOAT_OVERLOAD_1(name) \
  template <class Real, __gpuc::IfFloat<Real> = 0> __GPUC_INTRINSIC float name(Real __x) { return name##f(__x); }
#define __GPUC_FLOAT_OVERLOAD_2(name) \
  template <class Real, __gpuc::IfFloat<Real> = 0> __GPUC_INTRINSIC float name(Real __x, Real __y) { return name##f(__x, __y); }
#define __GPUC_FLOAT_OVERLOAD_ORDER(name) \
  template <class Real, __gpuc::IfFloat<Real> = 0> __GPUC_INTRINSIC float name(int __n, Real __x) { return name##f(__n, __x); }

namespace __gpuc {
template <class Real> struct FloatOnly {};
template <> struct FloatOnly<float> { using Type = int; };
template <class Real> using IfFloat = typename FloatOnly<Real>::Type;
}  // namespace __gpuc

__GPUC_INTRINSIC double rcbrt(double __x) { return 1 / cbrt(__x); }
__GPUC_INTRINSIC float rcbrtf(float __x) { return rcbrt(double(__x)); }
__GPUC_FLOAT_OVERLOAD_1(rcbrt)

#ifdef __GPUC_OWN_MATH_NAMES
// A source that has its own Bessel functions still gets these.
#define __GPUC_EXTRA(name) extern "C" double name(double); extern "C" float name##f(float); __GPUC_FLOAT_OVERLOAD_1(name)
__GPUC_EXTRA(erfcx) __GPUC_EXTRA(erfcinv) __GPUC_EXTRA(normcdf) __GPUC_EXTRA(normcdfinv)
#undef __GPUC_EXTRA
#else
__GPUC_EACH_SPECIAL(__GPUC_FLOAT_OVERLOAD)
#endif
__GPUC_EACH_ONLY_IN_CUDA(__GPUC_FLOAT_OVERLOAD)
__GPUC_INTRINSIC void sincos(float __x, float *__sine, float *__cosine) { sincosf(__x, __sine, __cosine); }
__GPUC_INTRINSIC void sincospi(float __x, float *__sine, float *__cosine) { sincospif(__x, __sine, __cosine); }

// `R` starts the names, and is `r` for the reciprocals. `S` ends them.
#define __GPUC_NORMS(R, reciprocal, T, S)                                                                                \
  __GPUC_INTRINSIC T R##norm##S(int __count, const T *__numbers) { return __gpuc::length(__count, __numbers, reciprocal); } \
  __GPUC_INTRINSIC T R##norm4d##S(T __a, T __b, T __c, T __d) {                                                          \
    const T __numbers[] = {__a, __b, __c, __d};                                                                          \
    return R##norm##S(4, __numbers);                                                                                     \
  }                                                                                                                      \
  __GPUC_INTRINSIC T R##norm3d##S(T __a, T __b, T __c) { return R##norm4d##S(__a, __b, __c, 0); }

__GPUC_NORMS(, false, float, f) __GPUC_NORMS(r, true, float, f)
__GPUC_NORMS(, false, double, ) __GPUC_NORMS(r, true, double, )
__GPUC_INTRINSIC float rhypotf(float __a, float __b) { return rnorm3df(__a, __b, 0); }
__GPUC_INTRINSIC double rhypot(double __a, double __b) { return rnorm3d(__a, __b, 0); }

#undef __GPUC_FLOAT_OVERLOAD
#undef __GPUC_FLOAT_OVERLOAD_1
#undef __GPUC_FLOAT_OVERLOAD_2
#undef __GPUC_FLOAT_OVERLOAD_ORDER
#undef __GPUC_NORMS

#endif
