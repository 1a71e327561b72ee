// HIP's vector types have operators, which work on each element. A scalar stands for all of them.
#ifndef _GPUC_HIP_VECTOR_TYPES_H
#define _GPUC_HIP_VECTOR_TYPES_H

#include <gpuc/cuda/vectors.h>

namespace __gpuc {

template <class V> using ElementOf = typename VectorTraits<V>::Element;

template <class V> struct Elements {
  ElementOf<V> at[VectorTraits<V>::size];
};

template <class V, class Operation> V each(const V &__a, const V &__b, Operation __operation) {
  auto __x = __builtin_bit_cast(Elements<V>, __a), __y = __builtin_bit_cast(Elements<V>, __b);
  for (int __i = 0; __i < VectorTraits<V>::size; __i++) __x.at[__i] = __operation(__x.at[__i], __y.at[__i]);
  return __builtin_bit_cast(V, __x);
}

template <class V> V filled(ElementOf<V> __value) {
  return each(V(), V(), [=](auto, auto) { return __value; });
}

}  // namespace __gpuc

#define __GPUC_VECTOR_OPERATOR(op)                                                                                \
  template <class V, class = __gpuc::ElementOf<V>> V operator op(const V &__a, const V &__b) {                    \
    return __gpuc::each(__a, __b, [](auto __x, auto __y) { return __x op __y; });                                 \
  }                                                                                                               \
  template <class V> V operator op(const V &__a, __gpuc::ElementOf<V> __b) { return __a op __gpuc::filled<V>(__b); } \
  template <class V> V operator op(__gpuc::ElementOf<V> __a, const V &__b) { return __gpuc::filled<V>(__a) op __b; } \
  template <class V, class B, class = __gpuc::ElementOf<V>> V &operator op##=(V &__a, const B &__b) {             \
    return __a = __a op __b;                                                                                      \
  }

__GPUC_VECTOR_OPERATOR(+) __GPUC_VECTOR_OPERATOR(-) __GPUC_VECTOR_OPERATOR(*) __GPUC_VECTOR_OPERATOR(/)
__GPUC_VECTOR_OPERATOR(%) __GPUC_VECTOR_OPERATOR(&) __GPUC_VECTOR_OPERATOR(|) __GPUC_VECTOR_OPERATOR(^)
__GPUC_VECTOR_OPERATOR(<<) __GPUC_VECTOR_OPERATOR(>>)
#undef __GPUC_VECTOR_OPERATOR

template <class V, class = __gpuc::ElementOf<V>> V operator-(const V &__a) {
  return __gpuc::each(__a, __a, [](auto __x, auto) { return -__x; });
}

template <class V, class = __gpuc::ElementOf<V>> V operator~(const V &__a) {
  return __gpuc::each(__a, __a, [](auto __x, auto) { return ~__x; });
}

template <class V, class = __gpuc::ElementOf<V>> bool operator==(const V &__a, const V &__b) {
  bool __equal = true;
  __gpuc::each(__a, __b, [&](auto __x, auto __y) { return __equal &= __x == __y; });
  return __equal;
}

template <class V, class = __gpuc::ElementOf<V>> bool operator!=(const V &__a, const V &__b) { return !(__a == __b); }

#endif
