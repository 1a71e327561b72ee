// What an allocator does when it fails.
#ifndef _GPUC_CXX_NEW_EXCEPTIONS_H
#define _GPUC_CXX_NEW_EXCEPTIONS_H

#include_next <__new/exceptions.h>

inline void std::__throw_bad_alloc() { _LIBCPP_VERBOSE_ABORT("bad_alloc was thrown in -fno-exceptions mode"); }

#endif
