// std::sort of plain numbers.
#ifndef _GPUC_CXX_ALGORITHM_SORT_H
#define _GPUC_CXX_ALGORITHM_SORT_H

#include <__config>

// libc++ declares this `extern` for each such type. A body that is always inlined needs no symbol.
_LIBCPP_BEGIN_NAMESPACE_STD
template <class _Compare, class _Iterator> inline _LIBCPP_ALWAYS_INLINE void __sort(_Iterator, _Iterator, _Compare);
_LIBCPP_END_NAMESPACE_STD

#include_next <__algorithm/sort.h>

_LIBCPP_BEGIN_NAMESPACE_STD
template <class _Compare, class _Iterator> inline void __sort(_Iterator __first, _Iterator __last, _Compare) {
  // Naming all three types picks the general overload, and not the one that has called this.
  __less<> __ascending;
  std::__sort_dispatch<_ClassicAlgPolicy, _Iterator, __less<> >(__first, __last, __ascending);
}
_LIBCPP_END_NAMESPACE_STD

#endif
