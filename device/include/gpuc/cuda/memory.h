// Loads and stores with a hint for the cache, and questions about addresses.
#ifndef _GPUC_CUDA_MEMORY_H
#define _GPUC_CUDA_MEMORY_H

#include <gpuc/cuda/grid.h>

namespace __gpuc {
template <class Value> struct Exactly { using Type = Value; };
}  // namespace __gpuc

// A test may write what its kernel then reads, all in one launch. So these are ordinary loads,
// and not ones through the read-only cache.
template <class Value> __GPUC_INTRINSIC Value __ldg(const Value *__address) { return *__address; }
template <class Value> __GPUC_INTRINSIC Value __ldca(const Value *__address) { return *__address; }
template <class Value> __GPUC_INTRINSIC Value __ldcs(const Value *__address) { return *__address; }
template <class Value> __GPUC_INTRINSIC Value __ldlu(const Value *__address) { return *__address; }

// These two bypass the multiprocessor's own cache, which code relies on to see other blocks' stores.
template <class Value> __GPUC_INTRINSIC Value __ldcv(const Value *__address) {
  typedef unsigned char Bytes __attribute__((__vector_size__(sizeof(Value)), __may_alias__));
  const Bytes __bytes = *(const volatile Bytes *)__address;
  return __builtin_bit_cast(Value, __bytes);
}
template <class Value> __GPUC_INTRINSIC Value __ldcg(const Value *__address) { return __ldcv(__address); }

template <class Value> __GPUC_INTRINSIC void __stwb(Value *__address, typename __gpuc::Exactly<Value>::Type __value) { *__address = __value; }
template <class Value> __GPUC_INTRINSIC void __stcg(Value *__address, typename __gpuc::Exactly<Value>::Type __value) { *__address = __value; }
template <class Value> __GPUC_INTRINSIC void __stcs(Value *__address, typename __gpuc::Exactly<Value>::Type __value) { *__address = __value; }
template <class Value> __GPUC_INTRINSIC void __stwt(Value *__address, typename __gpuc::Exactly<Value>::Type __value) { *__address = __value; }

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
