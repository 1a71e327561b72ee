// Nothing is thrown, but an exception can still be a value or a base class.
#ifndef _GPUC_CXX_EXCEPTION_EXCEPTION_H
#define _GPUC_CXX_EXCEPTION_EXCEPTION_H

#include_next <__exception/exception.h>

inline std::exception::~exception() _NOEXCEPT {}
inline const char *std::exception::what() const _NOEXCEPT { return "std::exception"; }

#endif
