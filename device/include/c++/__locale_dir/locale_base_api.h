// What libc++'s headers ask of a platform's locales. Its sources ask more, which `device/cxx/platform.h` has.
#ifndef _GPUC_CXX_LOCALE_DIR_LOCALE_BASE_API_H
#define _GPUC_CXX_LOCALE_DIR_LOCALE_BASE_API_H

#include <__config>
#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wctype.h>

#define _LIBCPP_COLLATE_MASK LC_COLLATE_MASK
#define _LIBCPP_CTYPE_MASK LC_CTYPE_MASK
#define _LIBCPP_MONETARY_MASK LC_MONETARY_MASK
#define _LIBCPP_NUMERIC_MASK LC_NUMERIC_MASK
#define _LIBCPP_TIME_MASK LC_TIME_MASK
#define _LIBCPP_MESSAGES_MASK LC_MESSAGES_MASK
#define _LIBCPP_ALL_MASK LC_ALL_MASK
#define _LIBCPP_LC_ALL LC_ALL

_LIBCPP_BEGIN_NAMESPACE_STD
namespace __locale {
using __locale_t = ::locale_t;

inline float __strtof(const char *__text, char **__end, __locale_t) { return ::strtof(__text, __end); }
inline double __strtod(const char *__text, char **__end, __locale_t) { return ::strtod(__text, __end); }
inline long double __strtold(const char *__text, char **__end, __locale_t) { return ::strtold(__text, __end); }

template <class... _Args> int __snprintf(char *__to, size_t __room, __locale_t, const char *__format, _Args... __args) {
  return ::snprintf(__to, __room, __format, __args...);
}
template <class... _Args> int __asprintf(char **__to, __locale_t, const char *__format, _Args... __args) {
  return ::asprintf(__to, __format, __args...);
}
}  // namespace __locale
_LIBCPP_END_NAMESPACE_STD

#endif
