// A GPU has nothing that puts a thread to sleep until another wakes it, so `wait` polls and `notify` does nothing.
#ifndef _GPUC_CXX_ATOMIC_ATOMIC_SYNC_H
#define _GPUC_CXX_ATOMIC_ATOMIC_SYNC_H

#include <__atomic/atomic_waitable_traits.h>
#include <__atomic/contention_t.h>
#include <__thread/poll_with_backoff.h>

#pragma push_macro("_LIBCPP_HAS_THREADS")
#undef _LIBCPP_HAS_THREADS
#define _LIBCPP_HAS_THREADS 0
#include_next <__atomic/atomic_sync.h>
#pragma pop_macro("_LIBCPP_HAS_THREADS")

#endif
