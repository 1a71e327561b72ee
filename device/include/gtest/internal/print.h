// Shows a value of any type.
#ifndef _GPUC_GTEST_PRINT_H
#define _GPUC_GTEST_PRINT_H

#include <gtest/internal/ostream.h>
#include <gtest/internal/standard.h>

namespace testing {
namespace internal {

template <class T> T &&Declval();

template <class T> auto Characters(const T &text) -> decltype(static_cast<const char *>(text.c_str())) {
  return text.c_str();
}
template <class Traits> const char *Characters(std::basic_string_view<char, Traits> text) { return text.data(); }

// `kName<T>` says whether the expression is valid for a `value` of type T.
#define GTEST_DETECT_(kName, ...)                                                        \
  template <class T> auto kName##Test(const T &value, int) -> decltype(void((__VA_ARGS__)), char()); \
  template <class T> long kName##Test(const T &, ...);                                   \
  template <class T> constexpr bool kName = sizeof(kName##Test<T>(Declval<const T &>(), 0)) == 1

GTEST_DETECT_(kShowsItself, value.GpucShow(Declval<Stream &>()));
GTEST_DETECT_(kHasPrintTo, PrintTo(value, Declval<std::ostream *>()));
// This leaves out the stream's members, so it does not matter whether the file has included <ostream>.
GTEST_DETECT_(kHasFreeInserter, operator<<(Declval<std::ostream &>(), value));
GTEST_DETECT_(kIsStreamable, Declval<Stream &>() << value);
GTEST_DETECT_(kIsStandard, Standard<__remove_cv(T)>::Show(Declval<Stream &>(), value));
GTEST_DETECT_(kIsString, internal::Characters(value), value.size());
GTEST_DETECT_(kIsWideString, static_cast<const wchar_t *>(value.c_str()), value.size());
GTEST_DETECT_(kIsContainer, value.begin() != value.end(), *value.begin());

template <class T> constexpr bool kIsCString = __is_same(__decay(T), char *) || __is_same(__decay(T), const char *);

template <class T> constexpr bool kIsUserType = __is_class(T) || __is_union(T) || __is_enum(T);

// Whether `<<` needs a real stream for it.
template <class T> constexpr bool NeedsOstream() {
  if constexpr (kIsString<T>)
    return false;
  else if constexpr (kIsUserType<__remove_pointer(T)>)
    return kHasFreeInserter<T>;
  else
    return __is_same(__decay(T), std::ios_base & (*)(std::ios_base &));
}

constexpr int kShownElements = 32;

template <class T> GTEST_INLINE_ inline void PrintElements(Stream &out, const T &elements) {
  int count = 0;
  out << "{";
  for (const auto &element : elements) {
    out << (count ? ", " : " ");
    if (count++ == kShownElements) {
      out << "...";
      break;
    }
    internal::Print(out, element);
  }
  out << (count ? " }" : "}");
}

template <class T> GTEST_INLINE_ inline void PrintInteger(Stream &out, T value) {
  if constexpr (__is_same(T, bool)) {
    out << value;
  } else if constexpr (sizeof(T) == 1) {
    out.Put(__GPUC_CHARACTER, long(value));
  } else if constexpr (sizeof(T) <= 8) {
    out.Put(__is_signed(T) ? __GPUC_SIGNED : __GPUC_UNSIGNED, value);
  } else {
    char digits[40], *first = digits + sizeof digits;
    unsigned __int128 rest = value < 0 ? -static_cast<unsigned __int128>(value) : value;
    do *--first = char('0' + rest % 10);
    while (rest /= 10);
    if (value < 0) *--first = '-';
    out.write(first, digits + sizeof digits - first);
  }
}

GTEST_INLINE_ inline void PrintWide(Stream &out, const wchar_t *text, unsigned long size) {
  out << "L\"";
  for (; size--; text++) {
    const unsigned code = *text;
    if (code >= ' ' && code <= '~') {
      out << (code == '"' || code == '\\' ? "\\" : "") << char(code);
      continue;
    }
    out << "\\x";
    for (int shift = (31 - __builtin_clz(code | 1)) & ~3; shift >= 0; shift -= 4) out << "0123456789ABCDEF"[code >> shift & 15];
  }
  out << "\"";
}

// Outside gMock a pointer is not followed, because it may not point to a string.
template <class T> GTEST_INLINE_ inline void Print(Stream &out, const T &value) {
  using Plain = __remove_cv(T);
  if constexpr (kShowsItself<T>) {
    value.GpucShow(out);
  } else if constexpr (kHasPrintTo<T>) {
    internal::WriteThrough(out, [&](std::ostream &real) { PrintTo(value, &real); });
  } else if constexpr (__is_integral(T)) {
    PrintInteger<Plain>(out, value);
  } else if constexpr (__is_floating_point(T)) {
    out.PutReal(sizeof(T) == 2 ? __GPUC_BRIEF : sizeof(T) == 4 ? __GPUC_FLOAT : __GPUC_DOUBLE, value);
  } else if constexpr (__is_same(Plain, decltype(nullptr))) {
    out << "(nullptr)";
  } else if constexpr (__is_pointer(T)) {
    value ? out.Put(__GPUC_ADDRESS, (unsigned long)value) : out << "NULL";
    if constexpr (__is_same(Plain, const char *))
      if (value && out.FollowsStrings()) (out << " pointing to ").Put(__GPUC_QUOTED, 0, value, __builtin_strlen(value));
  } else if constexpr (__is_array(T) && kIsCString<T>) {
    out.Put(__GPUC_QUOTED, 0, value, sizeof value - !value[sizeof value - 1]);
  } else if constexpr (kIsString<T>) {
    out.Put(__GPUC_QUOTED, 0, internal::Characters(value), value.size());
  } else if constexpr (kIsWideString<T>) {
    PrintWide(out, value.c_str(), value.size());
  } else if constexpr (kIsStandard<T>) {
    Standard<Plain>::Show(out, value);
  } else if constexpr (__is_array(T) || kIsContainer<T>) {
    PrintElements(out, value);
  } else if constexpr (NeedsOstream<T>()) {
    internal::WriteThrough(out, [&](auto &real) { real << value; });
  } else if constexpr (kIsStreamable<T>) {
    out << value;
  } else {
    out.Put(__GPUC_OBJECT, 0, (const void *)__builtin_addressof(value), sizeof value);
  }
}

// For where a character pointer is known to be a string.
template <class T> GTEST_INLINE_ inline void PrintTersely(Stream &out, const T &value) {
  if constexpr (kIsCString<T>) {
    const char *text = value;
    text ? out.Put(__GPUC_QUOTED, 0, text, __builtin_strlen(text)) : out << "NULL";
  } else {
    internal::Print(out, value);
  }
}

// What `<<` does in a message.
template <class T> GTEST_INLINE_ inline void Write(Stream &out, const T &value) {
  out.ShowAllDigits();
  if constexpr (kIsString<T>)
    out.write(internal::Characters(value), value.size());
  else if constexpr (NeedsOstream<T>())
    internal::WriteThrough(out, [&](auto &real) { real << value; });
  else if constexpr (kIsStreamable<T>)
    out << value;
  else
    internal::Print(out, value);
}

}  // namespace internal
}  // namespace testing

#endif
