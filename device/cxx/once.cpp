// `std::call_once`, with the guard of a function-local static. `gpuc-cc` makes that safe for lanes in lockstep.

#include <__mutex/once_flag.h>

extern "C" int __cxa_guard_acquire(volatile void *guard);
extern "C" void __cxa_guard_release(volatile void *guard);

_LIBCPP_BEGIN_NAMESPACE_STD
// The flag never gets the value by which libc++ skips this call.
[[gnu::noinline]] void __call_once(volatile once_flag::_State_type &flag, void *argument, void (*function)(void *)) {
  if (__cxa_guard_acquire(&flag)) {
    function(argument);
    __cxa_guard_release(&flag);
  }
}
_LIBCPP_END_NAMESPACE_STD
