// The hash of strings and of wide numbers.
#ifndef _GPUC_CXX_FUNCTIONAL_HASH_H
#define _GPUC_CXX_FUNCTIONAL_HASH_H

#include_next <__functional/hash.h>

#ifndef _LIBCPP_BUILDING_LIBRARY
_LIBCPP_BEGIN_NAMESPACE_STD
// FNV-1a, whose loop is small. Its low bits see only the bytes' low bits, so the high half is folded in.
inline size_t __hash_memory(_LIBCPP_NOESCAPE const void *__bytes, size_t __size) _NOEXCEPT {
  size_t __hash = 0xcbf29ce484222325;
  for (size_t __at = 0; __at != __size; ++__at)
    __hash = (__hash ^ static_cast<const unsigned char *>(__bytes)[__at]) * 0x100000001b3;
  return __hash ^ __hash >> 32;
}
_LIBCPP_END_NAMESPACE_STD
#endif

#endif
