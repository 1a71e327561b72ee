// `<<` for the 16-bit floats, which would otherwise be ambiguous.
#ifndef _GPUC_CXX_OSTREAM_BASIC_OSTREAM_H
#define _GPUC_CXX_OSTREAM_BASIC_OSTREAM_H

#include_next <__ostream/basic_ostream.h>

_LIBCPP_BEGIN_NAMESPACE_STD
template <class _Char, class _Traits, class _Real,
          __enable_if_t<__is_same(_Real, _Float16) || __is_same(_Real, __bf16), int> = 0>
basic_ostream<_Char, _Traits> &operator<<(basic_ostream<_Char, _Traits> &__out, _Real __value) {
  return __out << static_cast<double>(__value);
}

// CUDA's and HIP's classes for them.
template <class _Char, class _Traits, class _Class, class = decltype(_Class::__of(0))>
basic_ostream<_Char, _Traits> &operator<<(basic_ostream<_Char, _Traits> &__out, const _Class &__value) {
  return __out << __value.__native();
}
_LIBCPP_END_NAMESPACE_STD

#endif
