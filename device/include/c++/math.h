// The overloads for _Float16, __bf16 and enumerations, which libc++ lacks. <cmath> brings them into std.
#ifndef _GPUC_CXX_MATH_H
#define _GPUC_CXX_MATH_H

#include_next <math.h>

#if __cplusplus >= 201103L
#include <gpuc/math/lists.h>

// This header may be inside an `extern "C"`.
extern "C++" {

namespace __gpuc {
template <class... _Tp> struct Arguments {
  static constexpr bool all_f16 = (__is_same(_Tp, _Float16) && ...), all_bf16 = (__is_same(_Tp, __bf16) && ...);
  static constexpr bool unknown_to_libcxx = ((__is_same(_Tp, _Float16) || __is_same(_Tp, __bf16) || __is_enum(_Tp)) || ...) &&
                                            ((__is_arithmetic(_Tp) || __is_enum(_Tp)) && ...);
  static constexpr bool mixed = unknown_to_libcxx && !all_f16 && !all_bf16;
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
#define __GPUC_ALL(name, count, f16_name, bf16_name, result) \
  __GPUC_CALL(name, all_f16, f16_name) __GPUC_CALL(name, all_bf16, bf16_name) __GPUC_IN_DOUBLE(name, mixed)

// For a function that also takes an exponent or a pointer.
#define __GPUC_FIRST(name, condition, function)                                          \
  template <class _Tp, class... Rest, __GPUC_IF(condition, _Tp)> _Tp name(_Tp __x, Rest... __rest) { \
    return function(__x, __rest...);                                                     \
  }
#define __GPUC_WITH_MORE(name, count, f16_name, bf16_name, result) \
  __GPUC_FIRST(name, all_f16, f16_name) __GPUC_FIRST(name, all_bf16, bf16_name)

__GPUC_EACH_IN_CMATH(__GPUC_ALL)
__GPUC_EACH_IN_CMATH_WITH_MORE(__GPUC_WITH_MORE)
__GPUC_CALL(abs, all_f16, fabsf16) __GPUC_CALL(abs, all_bf16, fabsbf16)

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
#undef __GPUC_WITH_MORE
}
#endif

#endif
