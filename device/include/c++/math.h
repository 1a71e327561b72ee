// The overloads for _Float16, __bf16 and enumerations, which libc++ lacks. <cmath> brings them into std.
#ifndef _GPUC_CXX_MATH_H
#define _GPUC_CXX_MATH_H

#include_next <math.h>

#if __cplusplus >= 201103L
// This header may be inside an `extern "C"`.
extern "C++" {

namespace __gpuc {
template <class... _Tp> struct Arguments {
  static constexpr bool half = (__is_same(_Tp, _Float16) && ...), brain = (__is_same(_Tp, __bf16) && ...);
  static constexpr bool unknown_to_libcxx = ((__is_same(_Tp, _Float16) || __is_same(_Tp, __bf16) || __is_enum(_Tp)) || ...) &&
                                            ((__is_arithmetic(_Tp) || __is_enum(_Tp)) && ...);
  static constexpr bool mixed = unknown_to_libcxx && !half && !brain;
};
}  // namespace __gpuc

#define __GPUC_IF(condition, ...) std::__enable_if_t<__gpuc::Arguments<__VA_ARGS__>::condition, int> = 0

#define __GPUC_IN_DOUBLE(name, condition)                                                                   \
  template <class... _Tp, __GPUC_IF(condition, _Tp...)> auto name(_Tp... __x) -> decltype(::name(double(__x)...)) { \
    return ::name(double(__x)...);                                                                          \
  }
#define __GPUC_CALL(name, condition, function)                                                           \
  template <class... _Tp, __GPUC_IF(condition, _Tp...)> auto name(_Tp... __x) -> decltype(function(__x...)) { \
    return function(__x...);                                                                             \
  }
#define __GPUC_NAMED(name, half_form, brain_form) \
  __GPUC_CALL(name, half, half_form) __GPUC_CALL(name, brain, brain_form) __GPUC_IN_DOUBLE(name, mixed)
#define __GPUC_ALL(name) __GPUC_NAMED(name, name##f16, name##bf16)

// For a function that also takes an exponent or a pointer.
#define __GPUC_FIRST(name, condition, function)                                          \
  template <class _Tp, class... Rest, __GPUC_IF(condition, _Tp)> _Tp name(_Tp __x, Rest... __rest) { \
    return function(__x, __rest...);                                                     \
  }
#define __GPUC_WITH_MORE(name) __GPUC_FIRST(name, half, name##f16) __GPUC_FIRST(name, brain, name##bf16)

__GPUC_ALL(acos) __GPUC_ALL(acosh) __GPUC_ALL(asin) __GPUC_ALL(asinh) __GPUC_ALL(atan) __GPUC_ALL(atan2)
__GPUC_ALL(atanh) __GPUC_ALL(cbrt) __GPUC_ALL(ceil) __GPUC_ALL(copysign) __GPUC_ALL(cos) __GPUC_ALL(cosh)
__GPUC_ALL(erf) __GPUC_ALL(erfc) __GPUC_ALL(exp) __GPUC_ALL(exp2) __GPUC_ALL(expm1) __GPUC_ALL(fabs)
__GPUC_ALL(fdim) __GPUC_ALL(floor) __GPUC_ALL(fma) __GPUC_ALL(fmax) __GPUC_ALL(fmin) __GPUC_ALL(fmod)
__GPUC_ALL(hypot) __GPUC_ALL(ilogb) __GPUC_ALL(lgamma) __GPUC_ALL(llrint) __GPUC_ALL(llround) __GPUC_ALL(log10)
__GPUC_ALL(log1p) __GPUC_ALL(log2) __GPUC_ALL(logb) __GPUC_ALL(lrint) __GPUC_ALL(lround) __GPUC_ALL(nearbyint)
__GPUC_ALL(nextafter) __GPUC_ALL(pow) __GPUC_ALL(remainder) __GPUC_ALL(rint) __GPUC_ALL(round) __GPUC_ALL(sin)
__GPUC_ALL(sinh) __GPUC_ALL(sqrt) __GPUC_ALL(tan) __GPUC_ALL(tanh) __GPUC_ALL(tgamma) __GPUC_ALL(trunc)
__GPUC_NAMED(log, logf16, log_bf16)
__GPUC_CALL(abs, half, fabsf16) __GPUC_CALL(abs, brain, fabsbf16)

__GPUC_WITH_MORE(frexp) __GPUC_WITH_MORE(ldexp) __GPUC_WITH_MORE(modf) __GPUC_WITH_MORE(nexttoward)
__GPUC_WITH_MORE(remquo) __GPUC_WITH_MORE(scalbln) __GPUC_WITH_MORE(scalbn)

__GPUC_IN_DOUBLE(isfinite, unknown_to_libcxx) __GPUC_IN_DOUBLE(isinf, unknown_to_libcxx)
__GPUC_IN_DOUBLE(isnan, unknown_to_libcxx) __GPUC_IN_DOUBLE(signbit, unknown_to_libcxx)
__GPUC_IN_DOUBLE(isgreater, unknown_to_libcxx) __GPUC_IN_DOUBLE(isgreaterequal, unknown_to_libcxx)
__GPUC_IN_DOUBLE(isless, unknown_to_libcxx) __GPUC_IN_DOUBLE(islessequal, unknown_to_libcxx)
__GPUC_IN_DOUBLE(islessgreater, unknown_to_libcxx) __GPUC_IN_DOUBLE(isunordered, unknown_to_libcxx)

// These depend on the format's own range.
template <class _Tp, std::__enable_if_t<__is_same(_Tp, _Float16) || __is_same(_Tp, __bf16), int> = 0> int fpclassify(_Tp __x) {
  return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, __x);
}
template <class _Tp, std::__enable_if_t<__is_same(_Tp, _Float16) || __is_same(_Tp, __bf16), int> = 0> bool isnormal(_Tp __x) {
  return __builtin_isnormal(__x);
}

#undef __GPUC_ALL
#undef __GPUC_CALL
#undef __GPUC_FIRST
#undef __GPUC_IF
#undef __GPUC_IN_DOUBLE
#undef __GPUC_NAMED
#undef __GPUC_WITH_MORE
}
#endif

#endif
