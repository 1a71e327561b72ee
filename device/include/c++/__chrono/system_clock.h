// The time of day.
#ifndef _GPUC_CXX_CHRONO_SYSTEM_CLOCK_H
#define _GPUC_CXX_CHRONO_SYSTEM_CLOCK_H

#include_next <__chrono/system_clock.h>

_LIBCPP_BEGIN_NAMESPACE_STD
namespace chrono {
inline system_clock::time_point system_clock::now() _NOEXCEPT {
  ::timespec __now;
  ::timespec_get(&__now, TIME_UTC);
  return time_point(seconds(__now.tv_sec) + microseconds(__now.tv_nsec / 1000));
}
inline time_t system_clock::to_time_t(const time_point &__time) _NOEXCEPT {
  return chrono::duration_cast<seconds>(__time.time_since_epoch()).count();
}
inline system_clock::time_point system_clock::from_time_t(time_t __time) _NOEXCEPT {
  return time_point(seconds(__time));
}
}  // namespace chrono
_LIBCPP_END_NAMESPACE_STD

#endif
