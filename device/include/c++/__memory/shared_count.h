// The counts behind std::shared_ptr. Each is one less than its number of owners.
#ifndef _GPUC_CXX_MEMORY_SHARED_COUNT_H
#define _GPUC_CXX_MEMORY_SHARED_COUNT_H

#include_next <__memory/shared_count.h>

_LIBCPP_BEGIN_NAMESPACE_STD
inline __shared_count::~__shared_count() {}
inline __shared_weak_count::~__shared_weak_count() {}

inline void __shared_weak_count::__release_weak() _NOEXCEPT {
  if (std::__libcpp_atomic_refcount_decrement(__shared_weak_owners_) == -1) __on_zero_shared_weak();
}

inline __shared_weak_count *__shared_weak_count::lock() _NOEXCEPT {
  long __owners = __atomic_load_n(&__shared_owners_, __ATOMIC_RELAXED);
  while (__owners != -1)
    if (__atomic_compare_exchange_n(&__shared_owners_, &__owners, __owners + 1, true, __ATOMIC_ACQ_REL,
                                    __ATOMIC_RELAXED))
      return this;
  return nullptr;
}

inline const void *__shared_weak_count::__get_deleter(const type_info &) const _NOEXCEPT { return nullptr; }
_LIBCPP_END_NAMESPACE_STD

#endif
