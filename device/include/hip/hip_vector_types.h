// HIP's vector types have operators, which work on each element. A scalar stands for all of them.
#ifndef _GPUC_HIP_VECTOR_TYPES_H
#define _GPUC_HIP_VECTOR_TYPES_H

#include <gpuc/cuda/vectors.h>

namespace __gpuc {

template <class Vector> using ElementOf = typename VectorTraits<Vector>::Element;

template <class Vector> struct Elements {
  ElementOf<Vector> at[VectorTraits<Vector>::size];
};

template <class Vector, class Operation> Vector each(const Vector &__a, const Vector &__b, Operation __operation) {
  auto __x = __builtin_bit_cast(Elements<Vector>, __a), __y = __builtin_bit_cast(Elements<Vector>, __b);
  for (int __i = 0; __i < VectorTraits<Vector>::size; __i++) __x.at[__i] = __operation(__x.at[__i], __y.at[__i]);
  return __builtin_bit_cast(Vector, __x);
}

template <class Vector> Vector filled(ElementOf<Vector> __value) {
  return each(Vector(), Vector(), [=](auto, auto) { return __value; });
}

}  // namespace __gpuc

#define __GPUC_VECTOR_OPERATOR(op)                                                                                \
  template <class Vector, class = __gpuc::ElementOf<Vector>> Vector operator op(const Vector &__a, const Vector &__b) {                    \
    return __gpuc::each(__a, __b, [](auto __x, auto __y) { return __x op __y; });                                 \
  }                                                                                                               \
  template <class Vector> Vector operator op(const Vector &__a, __gpuc::ElementOf<Vector> __b) { return __a op __gpuc::filled<Vector>(__b); } \
  template <class Vector> Vector operator op(__gpuc::ElementOf<Vector> __a, const Vector &__b) { return __gpuc::filled<Vector>(__a) op __b; } \
  template <class Vector, class Other, class = __gpuc::ElementOf<Vector>> Vector &operator op##=(Vector &__a, const Other &__b) {             \
    return __a = __a op __b;                                                                                      \
  }

__GPUC_VECTOR_OPERATOR(+) __GPUC_VECTOR_OPERATOR(-) __GPUC_VECTOR_OPERATOR(*) __GPUC_VECTOR_OPERATOR(/)
__GPUC_VECTOR_OPERATOR(%) __GPUC_VECTOR_OPERATOR(&) __GPUC_VECTOR_OPERATOR(|) __GPUC_VECTOR_OPERATOR(^)
__GPUC_VECTOR_OPERATOR(<<) __GPUC_VECTOR_OPERATOR(>>)
#undef __GPUC_VECTOR_OPERATOR

template <class Vector, class = __gpuc::ElementOf<Vector>> Vector operator-(const Vector &__a) {
  return __gpuc::each(__a, __a, [](auto __x, auto) { return -__x; });
}

template <class Vector, class = __gpuc::ElementOf<Vector>> Vector operator~(const Vector &__a) {
  return __gpuc::each(__a, __a, [](auto __x, auto) { return ~__x; });
}

template <class Vector, class = __gpuc::ElementOf<Vector>> bool operator==(const Vector &__a, const Vector &__b) {
  bool __equal = true;
  __gpuc::each(__a, __b, [&](auto __x, auto __y) { return __equal &= __x == __y; });
  return __equal;
}

template <class Vector, class = __gpuc::ElementOf<Vector>> bool operator!=(const Vector &__a, const Vector &__b) { return !(__a == __b); }

#endif
