// Directed rounding for chips whose instructions only round to nearest. Each function takes the
// nearest result, finds on which side of it the true value lies, and steps once if it must.
#ifndef _GPUC_CUDA_DIRECTED_H
#define _GPUC_CUDA_DIRECTED_H

#include <math.h>

// Each sum and product here must be rounded by itself, whatever the program's flags.
#define __GPUC_AS_WRITTEN _Pragma("clang fp contract(off) reassociate(off) reciprocal(off)")

namespace __gpuc {
namespace directed {

enum Mode { rn, rz, ru, rd };

template <class Real> int compare(Real __a, Real __b) { return (__a > __b) - (__a < __b); }

inline float step(float __x, int __side) { return __side > 0 ? nextupf(__x) : nextdownf(__x); }
inline double step(double __x, int __side) { return __side > 0 ? nextup(__x) : nextdown(__x); }

// `side` is the sign of the true value minus `nearest`.
template <class Real> Real step_to_mode(Mode __mode, Real __nearest, int __side) {
  const int __wanted = __mode == ru ? 1 : __mode == rd ? -1 : __mode == rz ? compare(Real(), __nearest) : 0;
  return __side != 0 && __side == __wanted ? step(__nearest, __side) : __nearest;
}

// The sign of a * b + c - r, for finite numbers, where r is zero or the float or double nearest a * b + c.
inline int residual(double __a, double __b, double __c, double __r) {
  __GPUC_AS_WRITTEN
  if (__a == 0 || __b == 0) return compare(__c, __r);
  // With the product scaled to about 1, nothing overflows or underflows. An addend that is far
  // larger is r itself, and of one that is far smaller only the sign counts.
  int __scale_a, __scale_b;
  __a = frexp(__a, &__scale_a), __b = frexp(__b, &__scale_b);
  const int __scale = __scale_a + __scale_b, __gap = __c == 0 ? 0 : ilogb(__c) - __scale;
  if (__gap > 300) return __c == __r ? compare(__a * __b, 0.0) : compare(__c, __r);
  const double __addend = __gap < -300 ? copysign(0x1p-300, __c) : ldexp(__c, -__scale);
  double __terms[] = {__builtin_fma(__a, __b, -(__a * __b)), __a * __b, __addend, -ldexp(__r, -__scale)};
  // Exact sums turn the terms into ones that do not overlap, so the last nonzero one has the sign.
  for (int __next = 2; __next < 4; __next++)
    for (int __i = 0; __i < __next; __i++) {
      const double __sum = __terms[__next] + __terms[__i], __part = __sum - __terms[__next];
      __terms[__i] = (__terms[__next] - (__sum - __part)) + (__terms[__i] - __part);
      __terms[__next] = __sum;
    }
  int __sign = 0;
  for (double __term : __terms) __sign = __term != 0 ? compare(__term, 0.0) : __sign;
  return __sign;
}

template <class Real> Real fma(Mode __mode, Real __a, Real __b, Real __c) {
  __GPUC_AS_WRITTEN
  const Real __r = __builtin_elementwise_fma(__a, __b, __c);
  if (__mode == rn || !__builtin_isfinite(__a) || !__builtin_isfinite(__b) || !__builtin_isfinite(__c)) return __r;
  const int __side = __builtin_isinf(__r) ? compare(Real(), __r) : residual(__a, __b, __c, __r);
  // Rounding down, an exact zero is negative unless both of its terms are positive.
  const bool __has_negative_term = __builtin_signbit(__a * __b) || __builtin_signbit(__c);
  return __mode == rd && __r == 0 && __side == 0 && __has_negative_term ? -Real() : step_to_mode(__mode, __r, __side);
}

template <class Real> Real add(Mode __mode, Real __a, Real __b) { return fma(__mode, __a, Real(1), __b); }
template <class Real> Real sub(Mode __mode, Real __a, Real __b) { return add(__mode, __a, -__b); }
// The addend is the zero that leaves the product's sign alone.
template <class Real> Real mul(Mode __mode, Real __a, Real __b) { return fma(__mode, __a, __b, __mode == rd ? Real() : -Real()); }

template <class Real> Real div(Mode __mode, Real __a, Real __b) {
  __GPUC_AS_WRITTEN
  const Real __r = __a / __b;
  if (__mode == rn || !__builtin_isfinite(__a) || !__builtin_isfinite(__b) || __b == 0) return __r;
  return step_to_mode(__mode, __r, __builtin_isinf(__r) ? compare(Real(), __r) : residual(-__r, __b, __a, 0) * compare(__b, Real()));
}
template <class Real> Real rcp(Mode __mode, Real __a) { return div(__mode, Real(1), __a); }

template <class Real> Real sqrt(Mode __mode, Real __a) {
  const Real __r = __builtin_elementwise_sqrt(__a);
  return __mode == rn || !__builtin_isfinite(__r) ? __r : step_to_mode(__mode, __r, residual(-__r, __r, __a, 0));
}

template <class To, class From> To to_real(Mode __mode, From __x) {
  // A type that holds both the number and its nearest.
  using Both = decltype(__x + __int128_t());
  const To __r = To(__x);
  return step_to_mode(__mode, __r, compare(Both(__x), Both(__r)));
}

// Saturates. As in PTX, a NaN gives zero from float to 32 bits, and otherwise the top bit alone.
template <class To, class From> To to_integer(Mode __mode, From __x) {
  const To __top = To(1ull << (8 * sizeof(To) - 1)), __least = __top < 0 ? __top : 0, __most = ~__least;
  if (__builtin_isnan(__x)) return sizeof(To) == 4 && sizeof(From) == 4 ? 0 : __top;
  const double __whole = __mode == rn ? rint(__x) : __mode == rz ? trunc(__x) : __mode == ru ? ceil(__x) : floor(__x);
  return __whole <= double(__least) ? __least : __whole >= double(__most) ? __most : To(__whole);
}

}  // namespace directed
}  // namespace __gpuc

#endif
