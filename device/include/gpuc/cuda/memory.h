// Loads and stores with a hint for the cache, and questions about addresses.
#ifndef _GPUC_CUDA_MEMORY_H
#define _GPUC_CUDA_MEMORY_H

#include <gpuc/cuda/grid.h>

namespace __gpuc {
template <class T> struct Exactly { using Type = T; };
}  // namespace __gpuc

// A test may write what its kernel then reads, all in one launch. So these are ordinary loads,
// and not ones through the read-only cache.
template <class T> __GPUC_INTRINSIC T __ldg(const T *__address) { return *__address; }
template <class T> __GPUC_INTRINSIC T __ldca(const T *__address) { return *__address; }
template <class T> __GPUC_INTRINSIC T __ldcs(const T *__address) { return *__address; }
template <class T> __GPUC_INTRINSIC T __ldlu(const T *__address) { return *__address; }

// These two go past the multiprocessor's own cache, which code counts on to see other blocks' stores.
template <class T> __GPUC_INTRINSIC T __ldcv(const T *__address) {
  typedef unsigned char Bytes __attribute__((__vector_size__(sizeof(T)), __may_alias__));
  const Bytes __bytes = *(const volatile Bytes *)__address;
  return __builtin_bit_cast(T, __bytes);
}
template <class T> __GPUC_INTRINSIC T __ldcg(const T *__address) { return __ldcv(__address); }

template <class T> __GPUC_INTRINSIC void __stwb(T *__address, typename __gpuc::Exactly<T>::Type __value) { *__address = __value; }
template <class T> __GPUC_INTRINSIC void __stcg(T *__address, typename __gpuc::Exactly<T>::Type __value) { *__address = __value; }
template <class T> __GPUC_INTRINSIC void __stcs(T *__address, typename __gpuc::Exactly<T>::Type __value) { *__address = __value; }
template <class T> __GPUC_INTRINSIC void __stwt(T *__address, typename __gpuc::Exactly<T>::Type __value) { *__address = __value; }

__GPUC_INTRINSIC unsigned __isShared(const void *__address) { return __gpu_is_ptr_local((void *)__address); }
__GPUC_INTRINSIC unsigned __isLocal(const void *__address) { return __gpu_is_ptr_private((void *)__address); }
__GPUC_INTRINSIC unsigned __isGlobal(const void *__address) { return !__isShared(__address) && !__isLocal(__address); }

// For the operands of inline PTX.
__GPUC_INTRINSIC __SIZE_TYPE__ __cvta_generic_to_shared(const void *__address) {
  return (__SIZE_TYPE__)(const __attribute__((__address_space__(3))) void *)__address;
}
__GPUC_INTRINSIC void *__cvta_shared_to_generic(__SIZE_TYPE__ __address) {
  return (void *)(__attribute__((__address_space__(3))) void *)__address;
}
__GPUC_INTRINSIC __SIZE_TYPE__ __cvta_generic_to_global(const void *__address) { return (__SIZE_TYPE__)__address; }
__GPUC_INTRINSIC void *__cvta_global_to_generic(__SIZE_TYPE__ __address) { return (void *)__address; }

#endif
