// Arithmetic on the two halves or the four bytes of a word, such as __vadd2 and __vcmpeq4.
#ifndef _GPUC_CUDA_PACKED_H
#define _GPUC_CUDA_PACKED_H

#include <gpuc/cuda/qualifiers.h>

namespace __gpuc {

template <class Part> constexpr int saturated(int __x) {
  const int __count = 1 << 8 * sizeof(Part), __least = Part(-1) < 0 ? -__count / 2 : 0;
  return __x < __least ? __least : __x >= __least + __count ? __least + __count - 1 : __x;
}

// Rounds a half away from zero.
constexpr int average(int __a, int __b) { return (__a + __b + (__a + __b >= 0)) >> 1; }

template <class Part> constexpr unsigned sum_of_parts(unsigned __word) {
  unsigned __sum = 0;
  for (unsigned __at = 0; __at < 32; __at += 8 * sizeof(Part)) __sum += Part(__word >> __at);
  return __sum;
}

}  // namespace __gpuc

// `result` is that for one `Part` of each operand, `__x` and `__y`.
#define __GPUC_PARTS(name, Type, result)                                                  \
  __GPUC_INTRINSIC unsigned name(unsigned __a, unsigned __b) {                            \
    using Part = Type;                                                                    \
    unsigned __word = 0;                                                                  \
    for (unsigned __at = 0; __at < 32; __at += 8 * sizeof(Part)) {                        \
      const int __x = Part(__a >> __at), __y = Part(__b >> __at);                         \
      __word |= (unsigned(result) & ((1u << 8 * sizeof(Part)) - 1)) << __at;              \
    }                                                                                     \
    return __word;                                                                        \
  }
#define __GPUC_PACKED(name, sign, result) __GPUC_PARTS(name##2, sign short, result) __GPUC_PARTS(name##4, sign char, result)
#define __GPUC_BOTH_SIGNS(name, result) __GPUC_PACKED(name##s, signed, result) __GPUC_PACKED(name##u, unsigned, result)

__GPUC_PACKED(__vadd, unsigned, __x + __y)
__GPUC_PACKED(__vsub, unsigned, __x - __y)
__GPUC_PACKED(__vaddss, signed, __gpuc::saturated<Part>(__x + __y))
__GPUC_PACKED(__vaddus, unsigned, __gpuc::saturated<Part>(__x + __y))
__GPUC_PACKED(__vsubss, signed, __gpuc::saturated<Part>(__x - __y))
__GPUC_PACKED(__vsubus, unsigned, __gpuc::saturated<Part>(__x - __y))
__GPUC_PACKED(__vhaddu, unsigned, (__x + __y) >> 1)
__GPUC_BOTH_SIGNS(__vavg, __gpuc::average(__x, __y))
__GPUC_BOTH_SIGNS(__vabsdiff, __builtin_abs(__x - __y))
__GPUC_BOTH_SIGNS(__vmin, __x < __y ? __x : __y)
__GPUC_BOTH_SIGNS(__vmax, __x > __y ? __x : __y)

// Where it holds, __vset gives one and __vcmp all ones.
#define __GPUC_RELATION(name, sign, op) \
  __GPUC_PACKED(__vset##name, sign, __x op __y) __GPUC_PACKED(__vcmp##name, sign, -(__x op __y))
#define __GPUC_ORDER(name, op) __GPUC_RELATION(name##s, signed, op) __GPUC_RELATION(name##u, unsigned, op)

__GPUC_RELATION(eq, unsigned, ==) __GPUC_RELATION(ne, unsigned, !=)
__GPUC_ORDER(lt, <) __GPUC_ORDER(le, <=) __GPUC_ORDER(gt, >) __GPUC_ORDER(ge, >=)

#define __GPUC_DERIVED(N, Part)                                                                                           \
  __GPUC_INTRINSIC unsigned __vneg##N(unsigned __a) { return __vsub##N(0, __a); }                                         \
  __GPUC_INTRINSIC unsigned __vnegss##N(unsigned __a) { return __vsubss##N(0, __a); }                                     \
  __GPUC_INTRINSIC unsigned __vabs##N(unsigned __a) { return __vabsdiffs##N(__a, 0); }                                    \
  __GPUC_INTRINSIC unsigned __vabsss##N(unsigned __a) { return __vmaxs##N(__a, __vnegss##N(__a)); }                       \
  __GPUC_INTRINSIC unsigned __vsads##N(unsigned __a, unsigned __b) { return __gpuc::sum_of_parts<Part>(__vabsdiffs##N(__a, __b)); } \
  __GPUC_INTRINSIC unsigned __vsadu##N(unsigned __a, unsigned __b) { return __gpuc::sum_of_parts<Part>(__vabsdiffu##N(__a, __b)); }

__GPUC_DERIVED(2, unsigned short)
__GPUC_DERIVED(4, unsigned char)

#undef __GPUC_BOTH_SIGNS
#undef __GPUC_DERIVED
#undef __GPUC_ORDER
#undef __GPUC_PACKED
#undef __GPUC_PARTS
#undef __GPUC_RELATION

#endif
