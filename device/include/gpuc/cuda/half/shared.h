// What is the same for both 16-bit types. N is _Float16 or __bf16.
#ifndef _GPUC_CUDA_HALF_SHARED_H
#define _GPUC_CUDA_HALF_SHARED_H

#include <math.h>

namespace __gpuc {
namespace narrow {

// The rounding modes, by the ends of CUDA's names.
enum Mode { _rn, _rz, _rd, _ru };

template <bool> struct Only {};
template <> struct Only<true> { using Type = int; };

// One 16-bit type converts to the other only by way of float.
template <class _Tp> using Widened = __type_pack_element<sizeof(_Tp) == 2, _Tp, float>;

template <class N> using Pair = N __attribute__((__ext_vector_type__(2)));

// The nearest number, or its neighbour if that lies on the wrong side.
template <class N> __GPUC_INTRINSIC N from_float(Mode __mode, float __x) {
  const N __nearest = N(__x);
  if (__mode == _rn) return __nearest;
  const float __size = __builtin_fabsf(__x), __got = __builtin_fabsf(float(__nearest));
  const bool __is_outward = __mode == (__x < 0 ? _rd : _ru);
  const int __step = __is_outward ? __got < __size : -(__got > __size);
  return __builtin_bit_cast(N, (unsigned short)(__builtin_bit_cast(unsigned short, __nearest) + __step));
}

template <class N, class Integer> __GPUC_INTRINSIC N from_integer(Mode __mode, Integer __n) {
  if (__mode == _rn) return N(__n);
  // A float's 24 bits, of which the last says whether any below it were set.
  const unsigned long long __size = __n < 0 ? 0ull - __n : __n;
  const int __shift = __size >> 24 ? 40 - __builtin_clzll(__size) : 0;
  const unsigned long long __kept = __size >> __shift;
  const float __odd = float((__kept | (__kept << __shift != __size)) << __shift);
  return from_float<N>(__mode, __n < 0 ? -__odd : __odd);
}

// It saturates. A NaN gives zero, or in 64 bits the top bit alone.
template <class Integer> __GPUC_INTRINSIC Integer to_integer(Mode __mode, float __x) {
  constexpr bool __is_signed_type = Integer(-1) < 0;
  constexpr unsigned long long __top = 1ull << (8 * sizeof(Integer) - 1);
  constexpr Integer __least = __is_signed_type ? Integer(__top) : 0;
  if (__x != __x) return sizeof(Integer) == 8 ? Integer(__top) : 0;
  __x = __mode == _rn   ? __builtin_rintf(__x)
        : __mode == _rd ? __builtin_floorf(__x)
        : __mode == _ru ? __builtin_ceilf(__x)
                        : __x;
  if (__x >= float(__top) * (__is_signed_type ? 1 : 2)) return Integer(~__least);
  return __x <= float(__least) ? __least : Integer(__x);
}

// Into [0, 1], with zero for a NaN.
template <class N> __GPUC_INTRINSIC N saturate(N __x) { return __x > N(1) ? N(1) : __x > N(0) ? __x : N(0); }
template <class N> __GPUC_INTRINSIC N relu(N __x) { return __x <= N(0) ? N(0) : __x; }

}  // namespace narrow
}  // namespace __gpuc

#endif
