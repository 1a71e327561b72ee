// Prints the standard library's types as GoogleTest does. Their declarations are enough, so a test
// pays only for the headers that it includes itself.
#ifndef _GPUC_GTEST_STANDARD_H
#define _GPUC_GTEST_STANDARD_H

#include <__fwd/functional.h>
#include <__fwd/pair.h>
#include <__fwd/string_view.h>
#include <__fwd/tuple.h>
#include <__fwd/variant.h>
#include <gtest/internal/stream.h>

_LIBCPP_BEGIN_NAMESPACE_STD
template <class> class optional;
template <class> class shared_ptr;
template <class, class> class unique_ptr;
struct nullopt_t;
_LIBCPP_END_NAMESPACE_STD

namespace testing {
namespace internal {

template <class T> GTEST_INLINE_ inline void Print(Stream &out, const T &value);

// With no RTTI, a type's name comes from that of a function, which ends in "[T = name]".
template <class T> void PrintTypeName(Stream &out) {
  const char *start = __builtin_strchr(__PRETTY_FUNCTION__, '=') + 2;
  out.write(start, __builtin_strlen(start) - 1);
}

// Has a `Show` for the types that this file knows.
template <class T> struct Standard {};

template <class A, class B> struct Standard<std::pair<A, B>> {
  GTEST_INLINE_ static void Show(Stream &out, const std::pair<A, B> &pair) {
    internal::Print(out << "(", pair.first);
    internal::Print(out << ", ", pair.second);
    out << ")";
  }
};

template <class... T> struct Standard<std::tuple<T...>> {
  template <unsigned long kIndex = 0> GTEST_INLINE_ static void Show(Stream &out, const std::tuple<T...> &tuple) {
    if constexpr (kIndex == sizeof...(T)) {
      out << (kIndex ? ")" : "()");
    } else {
      using Element = __type_pack_element<kIndex, T...>;
      out << (kIndex ? ", " : "(");
      if constexpr (__is_lvalue_reference(Element))
        out << "@" << (const void *)__builtin_addressof(std::get<kIndex>(tuple)) << " ";
      internal::Print(out, std::get<kIndex>(tuple));
      Show<kIndex + 1>(out, tuple);
    }
  }
};

template <class T> struct Standard<std::optional<T>> {
  GTEST_INLINE_ static void Show(Stream &out, const std::optional<T> &optional) {
    out << "(";
    if (optional)
      internal::Print(out, *optional);
    else
      out << "nullopt";
    out << ")";
  }
};

template <> struct Standard<std::nullopt_t> {
  GTEST_INLINE_ static void Show(Stream &out, const std::nullopt_t &) { out << "(nullopt)"; }
};

#if __cplusplus >= 201703L
template <class... T> struct Standard<std::variant<T...>> {
  template <unsigned long kIndex = 0> GTEST_INLINE_ static void Show(Stream &out, const std::variant<T...> &variant) {
    if constexpr (kIndex < sizeof...(T)) {
      if (variant.index() != kIndex) return Show<kIndex + 1>(out, variant);
      PrintTypeName<__type_pack_element<kIndex, T...>>(out << "('");
      internal::Print(out << "(index = " << kIndex << ")' with value ", std::get<kIndex>(variant));
      out << ")";
    }
  }
};
#endif

template <class T> struct Standard<std::reference_wrapper<T>> {
  GTEST_INLINE_ static void Show(Stream &out, const std::reference_wrapper<T> &reference) {
    internal::Print(out << "@" << (const void *)__builtin_addressof(reference.get()) << " ", reference.get());
  }
};

template <class T> struct SmartPointer {
  template <class Pointer> GTEST_INLINE_ static void Show(Stream &out, const Pointer &pointer) {
    if (!pointer) return void(out << "(nullptr)");
    if constexpr (__is_void(T) || __is_array(T))
      out << "(" << (const void *)pointer.get();
    else
      internal::Print(out << "(ptr = " << (const void *)pointer.get() << ", value = ", *pointer);
    out << ")";
  }
};
template <class T> struct Standard<std::shared_ptr<T>> : SmartPointer<T> {};
template <class T, class Deleter> struct Standard<std::unique_ptr<T, Deleter>> : SmartPointer<T> {};

}  // namespace internal
}  // namespace testing

#endif
