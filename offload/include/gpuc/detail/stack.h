/* Pointers to a thread's own stack. */
#ifndef _GPUC_DETAIL_STACK_H
#define _GPUC_DETAIL_STACK_H

namespace __gpuc {

#ifdef __HIP__

template <class T> using on_stack = T *;

#else

/* It takes one register where a generic pointer takes two, and its loads are known to be local across calls. */
template <class T> class on_stack {
    unsigned address;

  public:
    on_stack() = default;
    __device__ __forceinline__ on_stack(T *pointer) : address(unsigned(__cvta_generic_to_local(pointer))) {}

    __device__ __forceinline__ T *operator->() const { return static_cast<T *>(__cvta_local_to_generic(address)); }
    __device__ __forceinline__ T &operator*() const { return *operator->(); }
    __device__ __forceinline__ void operator+=(int count) { address += count * int(sizeof(T)); }
    __device__ __forceinline__ T &operator[](int index) const { return operator->()[index]; }
};

#endif

} // namespace __gpuc

#endif
