// What libc++'s sources ask of a platform's locales. The C library's two differ only in <wctype.h>.
#ifndef _GPUC_CXX_PLATFORM_H
#define _GPUC_CXX_PLATFORM_H

#include <__locale_dir/locale_base_api.h>
#include <limits.h>
#include <wchar.h>

// `strerror` takes any number.
#define ELAST INT_MAX

_LIBCPP_BEGIN_NAMESPACE_STD
namespace __locale {
using __lconv_t = ::lconv;

inline __locale_t __newlocale(int mask, const char *name, __locale_t base) { return ::newlocale(mask, name, base); }
inline void __freelocale(__locale_t locale) { ::freelocale(locale); }
inline char *__setlocale(int category, const char *name) { return ::setlocale(category, name); }
inline __lconv_t *__localeconv(__locale_t &) { return ::localeconv(); }
inline size_t __mb_len_max(__locale_t) { return MB_CUR_MAX; }

// Each of these takes the C function's arguments, and then a locale.
#define IGNORES_LOCALE_1(name) \
  inline auto __##name(auto a, __locale_t) { return ::name(a); }
#define IGNORES_LOCALE_2(name) \
  inline auto __##name(auto a, auto b, __locale_t) { return ::name(a, b); }
#define USES_LOCALE(name)                                 \
  inline auto __##name(wint_t character, __locale_t in) { \
    return InLocale(in), ::name(character);               \
  }

class InLocale {
 public:
  explicit InLocale(__locale_t locale) : before_(::uselocale(locale)) {}
  ~InLocale() { ::uselocale(before_); }

 private:
  __locale_t before_;
};

IGNORES_LOCALE_1(toupper) IGNORES_LOCALE_1(tolower) IGNORES_LOCALE_1(btowc) IGNORES_LOCALE_1(wctob)
IGNORES_LOCALE_2(strcoll) IGNORES_LOCALE_2(wcscoll)
USES_LOCALE(iswalpha) USES_LOCALE(iswblank) USES_LOCALE(iswcntrl) USES_LOCALE(iswdigit) USES_LOCALE(iswlower)
USES_LOCALE(iswprint) USES_LOCALE(iswpunct) USES_LOCALE(iswspace) USES_LOCALE(iswupper) USES_LOCALE(iswxdigit)
USES_LOCALE(towlower) USES_LOCALE(towupper)

#undef IGNORES_LOCALE_1
#undef IGNORES_LOCALE_2
#undef USES_LOCALE

inline size_t __strxfrm(char *to, const char *from, size_t room, __locale_t) { return ::strxfrm(to, from, room); }
inline size_t __wcsxfrm(wchar_t *to, const wchar_t *from, size_t room, __locale_t) { return ::wcsxfrm(to, from, room); }
inline size_t __strftime(char *to, size_t room, const char *format, const tm *date, __locale_t) {
  return ::strftime(to, room, format, date);
}

inline int __mbtowc(wchar_t *to, const char *from, size_t length, __locale_t) { return ::mbtowc(to, from, length); }
inline size_t __mbrlen(const char *from, size_t length, mbstate_t *state, __locale_t) {
  return ::mbrlen(from, length, state);
}
inline size_t __mbrtowc(wchar_t *to, const char *from, size_t length, mbstate_t *state, __locale_t) {
  return ::mbrtowc(to, from, length, state);
}
inline size_t __wcrtomb(char *to, wchar_t character, mbstate_t *state, __locale_t) {
  return ::wcrtomb(to, character, state);
}
inline size_t __mbsrtowcs(wchar_t *to, const char **from, size_t room, mbstate_t *state, __locale_t) {
  return ::mbsrtowcs(to, from, room, state);
}

// libc++ gives these two a place to write, and text with no NUL in it.
inline size_t __mbsnrtowcs(wchar_t *to, const char **from, size_t length, size_t room, mbstate_t *state, __locale_t) {
  size_t count = 0;
  for (const char *end = *from + length; *from != end && count != room; ++count) {
    mbstate_t after = *state;
    const size_t used = ::mbrtowc(to + count, *from, end - *from, &after);
    if (used == size_t(-1)) return used;
    // The start of a character stays unread, until the rest has come.
    if (used == size_t(-2)) break;
    *from += used, *state = after;
  }
  return count;
}

inline size_t __wcsnrtombs(char *to, const wchar_t **from, size_t length, size_t room, mbstate_t *state, __locale_t) {
  size_t count = 0;
  for (const wchar_t *end = *from + length; *from != end; ++*from) {
    char bytes[MB_LEN_MAX];
    const size_t size = ::wcrtomb(bytes, **from, state);
    if (size == size_t(-1)) return size;
    if (size > room - count) break;
    ::memcpy(to + count, bytes, size);
    count += size;
  }
  return count;
}
}  // namespace __locale
_LIBCPP_END_NAMESPACE_STD

#endif
