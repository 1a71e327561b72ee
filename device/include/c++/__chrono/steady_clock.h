// The device's own clock.
#ifndef _GPUC_CXX_CHRONO_STEADY_CLOCK_H
#define _GPUC_CXX_CHRONO_STEADY_CLOCK_H

#include_next <__chrono/steady_clock.h>
#include <time.h>

_LIBCPP_BEGIN_NAMESPACE_STD
inline chrono::steady_clock::time_point chrono::steady_clock::now() _NOEXCEPT {
  ::timespec __now;
  ::clock_gettime(CLOCK_MONOTONIC, &__now);
  return time_point(seconds(__now.tv_sec) + nanoseconds(__now.tv_nsec));
}
_LIBCPP_END_NAMESPACE_STD

#endif
