// There is no handler to call first.
#ifndef _GPUC_CXX_EXCEPTION_TERMINATE_H
#define _GPUC_CXX_EXCEPTION_TERMINATE_H

#include_next <__exception/terminate.h>

inline void std::terminate() _NOEXCEPT { _LIBCPP_VERBOSE_ABORT("std::terminate was called"); }

#endif
