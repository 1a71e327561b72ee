// `std::call_once`, on the C library's, which leaves the flag with the value by which libc++ skips this call.

#include <__mutex/once_flag.h>

extern "C" void __gpuc_call_once(volatile unsigned long *flag, void (*function)(void *), void *argument);

_LIBCPP_BEGIN_NAMESPACE_STD
void __call_once(volatile once_flag::_State_type &flag, void *argument, void (*function)(void *)) {
  __gpuc_call_once(&flag, function, argument);
}
_LIBCPP_END_NAMESPACE_STD
