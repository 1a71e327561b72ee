// Bits, integer arithmetic, and min and max.
#ifndef _GPUC_CUDA_INTEGERS_H
#define _GPUC_CUDA_INTEGERS_H

#include <gpuc/cuda/vectors.h>

__GPUC_INTRINSIC int __popc(unsigned __x) { return __builtin_popcount(__x); }
__GPUC_INTRINSIC int __popcll(unsigned long long __x) { return __builtin_popcountll(__x); }
__GPUC_INTRINSIC int __clz(int __x) { return __builtin_clzg((unsigned)__x, 32); }
__GPUC_INTRINSIC int __clzll(long long __x) { return __builtin_clzg((unsigned long long)__x, 64); }
__GPUC_INTRINSIC int __ffs(int __x) { return __builtin_ffs(__x); }
__GPUC_INTRINSIC int __ffsll(long long __x) { return __builtin_ffsll(__x); }
__GPUC_INTRINSIC unsigned __brev(unsigned __x) { return __builtin_bitreverse32(__x); }
__GPUC_INTRINSIC unsigned long long __brevll(unsigned long long __x) { return __builtin_bitreverse64(__x); }

// The position of the n-th set bit from `base` on, downwards if n is negative; or all ones.
__GPUC_INTRINSIC unsigned __fns(unsigned __mask, unsigned __base, int __n) {
  if (__n == 0) return __base < 32 && __mask >> __base & 1 ? __base : ~0u;
  const int __step = __n > 0 ? 1 : -1;
  for (unsigned __bit = __base; __bit < 32; __bit += __step)
    if (__mask >> __bit & 1 && (__n -= __step) == 0) return __bit;
  return ~0u;
}

namespace __gpuc {
constexpr unsigned long long joined(unsigned __low, unsigned __high) { return (unsigned long long)__high << 32 | __low; }

// The sum of the products of `Count` elements of `a` with the bytes of `b` from `first` on.
template <class Left, class Right, int Count> constexpr unsigned dot(unsigned __a, unsigned __b, int __first, unsigned __sum) {
  for (int __i = 0; __i < Count; __i++) __sum += Left(__a >> 32 / Count * __i) * Right(__b >> 8 * (__first + __i));
  return __sum;
}
}  // namespace __gpuc

__GPUC_INTRINSIC unsigned __byte_perm(unsigned __low, unsigned __high, unsigned __selectors) {
#ifdef __NVPTX__
  return __nvvm_prmt(__low, __high, __selectors & 0x7777);
#else
  // AMD has a byte for each selector.
  const unsigned __pairs = (__selectors & 0x77) | (__selectors & 0x7700) << 8;
  return __builtin_amdgcn_perm(__high, __low, (__pairs | __pairs << 4) & 0x07070707);
#endif
}

__GPUC_INTRINSIC unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __shift) {
  return __gpuc::joined(__low, __high) << (__shift < 32 ? __shift : 32) >> 32;
}
__GPUC_INTRINSIC unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __shift) {
  return __gpuc::joined(__low, __high) >> (__shift < 32 ? __shift : 32);
}
__GPUC_INTRINSIC unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshl(__high, __low, __shift);
}
__GPUC_INTRINSIC unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshr(__high, __low, __shift);
}

__GPUC_INTRINSIC int __mul24(int __a, int __b) { return (long long)(int(unsigned(__a) << 8) >> 8) * (int(unsigned(__b) << 8) >> 8); }
__GPUC_INTRINSIC unsigned __umul24(unsigned __a, unsigned __b) { return (__a & 0xffffff) * (__b & 0xffffff); }
__GPUC_INTRINSIC int __mulhi(int __a, int __b) { return (long long)__a * __b >> 32; }
__GPUC_INTRINSIC unsigned __umulhi(unsigned __a, unsigned __b) { return (unsigned long long)__a * __b >> 32; }
__GPUC_INTRINSIC long long __mul64hi(long long __a, long long __b) { return (__int128_t)__a * __b >> 64; }
__GPUC_INTRINSIC unsigned long long __umul64hi(unsigned long long __a, unsigned long long __b) { return (__uint128_t)__a * __b >> 64; }

__GPUC_INTRINSIC int __hadd(int __a, int __b) { return ((long long)__a + __b) >> 1; }
__GPUC_INTRINSIC int __rhadd(int __a, int __b) { return ((long long)__a + __b + 1) >> 1; }
__GPUC_INTRINSIC unsigned __uhadd(unsigned __a, unsigned __b) { return ((long long)__a + __b) >> 1; }
__GPUC_INTRINSIC unsigned __urhadd(unsigned __a, unsigned __b) { return ((long long)__a + __b + 1) >> 1; }
__GPUC_INTRINSIC unsigned __sad(int __a, int __b, unsigned __sum) { return __sum + __builtin_llabs((long long)__a - __b); }
__GPUC_INTRINSIC unsigned __usad(unsigned __a, unsigned __b, unsigned __sum) { return __sum + __builtin_llabs((long long)__a - __b); }

#define __GPUC_DOT(name, count, first, Signed, Unsigned, SignedVector, UnsignedVector)                           \
  __GPUC_INTRINSIC int name(int __a, int __b, int __sum) {                                                       \
    return __gpuc::dot<Signed, signed char, count>(__a, __b, first, __sum);                                      \
  }                                                                                                              \
  __GPUC_INTRINSIC unsigned name(unsigned __a, unsigned __b, unsigned __sum) {                                   \
    return __gpuc::dot<Unsigned, unsigned char, count>(__a, __b, first, __sum);                                  \
  }                                                                                                              \
  __GPUC_INTRINSIC int name(SignedVector __a, char4 __b, int __sum) {                                            \
    return name(__builtin_bit_cast(int, __a), __builtin_bit_cast(int, __b), __sum);                              \
  }                                                                                                              \
  __GPUC_INTRINSIC unsigned name(UnsignedVector __a, uchar4 __b, unsigned __sum) {                               \
    return name(__builtin_bit_cast(unsigned, __a), __builtin_bit_cast(unsigned, __b), __sum);                    \
  }

__GPUC_DOT(__dp4a, 4, 0, signed char, unsigned char, char4, uchar4)
__GPUC_DOT(__dp2a_lo, 2, 0, short, unsigned short, short2, ushort2)
__GPUC_DOT(__dp2a_hi, 2, 2, short, unsigned short, short2, ushort2)
#undef __GPUC_DOT

// Operands of two types are compared in the type of the result. Floats follow fmin and fmax.
#define __GPUC_MIN_MAX(prefix, R, A, B)                                                                 \
  __GPUC_INTRINSIC R prefix##min(A __a, B __b) { return __builtin_elementwise_min((R)__a, (R)__b); }    \
  __GPUC_INTRINSIC R prefix##max(A __a, B __b) { return __builtin_elementwise_max((R)__a, (R)__b); }
#define __GPUC_MIXED_MIN_MAX(Wider, Other) \
  __GPUC_MIN_MAX(, Wider, Wider, Wider)    \
  __GPUC_MIN_MAX(, Other, Other, Other)    \
  __GPUC_MIN_MAX(, Wider, Wider, Other)    \
  __GPUC_MIN_MAX(, Wider, Other, Wider)

__GPUC_MIXED_MIN_MAX(unsigned, int)
__GPUC_MIXED_MIN_MAX(unsigned long, long)
__GPUC_MIXED_MIN_MAX(unsigned long long, long long)
__GPUC_MIXED_MIN_MAX(double, float)
__GPUC_MIN_MAX(u, unsigned, unsigned, unsigned)
__GPUC_MIN_MAX(ll, long long, long long, long long)
__GPUC_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)
#undef __GPUC_MIN_MAX
#undef __GPUC_MIXED_MIN_MAX

#endif
