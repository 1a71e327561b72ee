// A lock that lanes in lockstep can wait for.
#ifndef _GPUC_GMOCK_LOCK_H
#define _GPUC_GMOCK_LOCK_H

#include <gpuintrin.h>

namespace testing {
namespace internal {

class Lock {
 public:
  // A lane takes the lock, works and frees it in one round of the loop. On AMD the vote keeps the
  // compiler from moving that work after the loop, where it would wait for lanes that wait for it.
  template <class Work> void Hold(Work work) {
    for (bool is_done = false;; __gpu_thread_suspend()) {
      if (!is_done && Try()) {
        work();
        __scoped_atomic_store_n(&is_held_, 0, __ATOMIC_RELEASE, __MEMORY_SCOPE_DEVICE);
        is_done = true;
      }
#ifdef __AMDGCN__
      if (!__builtin_amdgcn_ballot_w64(!is_done)) return;
#else
      if (is_done) return;
#endif
    }
  }

 private:
  bool Try() {
    unsigned free = 0;
    return __scoped_atomic_compare_exchange_n(&is_held_, &free, 1, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED,
                                              __MEMORY_SCOPE_DEVICE);
  }

  unsigned is_held_ = 0;
};

// Tables have this many locks, so that threads with mocks of their own seldom wait for each other.
constexpr unsigned long kLocks = 1021;

}  // namespace internal
}  // namespace testing

#endif
