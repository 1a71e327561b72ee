// The utilities of GoogleTest's that gMock's headers use.
#ifndef _GPUC_GTEST_INTERNAL_H
#define _GPUC_GTEST_INTERNAL_H

#include <algorithm>
#include <cwchar>
#include <gtest/gtest-printers.h>
#include <gtest/internal/gtest-port.h>
#include <limits>
#include <memory>

namespace proto2 {
class MessageLite;
}

namespace testing {
namespace internal {

template <class To> To ImplicitCast_(To value) { return value; }

template <size_t kIndex, class... T> struct ElemFromList {
  using type = __type_pack_element<kIndex, T...>;
};

// What any argument converts to.
struct IgnoredValue {
  struct Sink {};
  // A type that converts to anything would otherwise do so in two ways.
  template <class T, std::enable_if_t<!std::is_convertible_v<T, Sink>, int> = 0> IgnoredValue(const T &) {}
};

struct FlatTupleConstructTag {};

template <class... T> struct FlatTuple {
  template <class... From> explicit FlatTuple(FlatTupleConstructTag, From &&...from) : fields(std::forward<From>(from)...) {}
  template <size_t kIndex> auto &Get() { return std::get<kIndex>(fields); }
  template <class Function> decltype(auto) Apply(Function &&function) const { return std::apply(function, fields); }

  std::tuple<T...> fields;
};

template <class T> struct IsHashTable {
  template <class U> static std::true_type Test(typename U::hasher *, ...);
  template <class U> static std::false_type Test(typename U::hasher *, typename U::reverse_iterator *);
  template <class U> static std::false_type Test(...);
  static constexpr bool value = decltype(Test<T>(nullptr, nullptr))::value;
};

template <class Real> class FloatingPoint {
 public:
  using Bits = std::conditional_t<sizeof(Real) == 4, unsigned, unsigned long>;
  static constexpr unsigned kMaxUlps = 4;
  static constexpr Bits kSignBitMask = Bits(1) << (8 * sizeof(Real) - 1);
  static constexpr Bits kExponentBitMask = __builtin_bit_cast(Bits, std::numeric_limits<Real>::infinity());

  static Real ReinterpretBits(Bits bits) { return __builtin_bit_cast(Real, bits); }
  static Real Infinity() { return std::numeric_limits<Real>::infinity(); }
  static Real Max() { return std::numeric_limits<Real>::max(); }

  explicit FloatingPoint(Real value) : value_(value) {}
  Bits bits() const { return __builtin_bit_cast(Bits, value_); }
  bool is_nan() const { return __builtin_isnan(value_); }
  bool AlmostEquals(const FloatingPoint &other) const { return Ulps(value_, other.value_) <= kMaxUlps; }

 private:
  Real value_;
};

struct String {
  static bool CaseInsensitiveCStringEquals(const char *a, const char *b) { return __gpuc_test_same_text(a, b, true); }
  static bool CaseInsensitiveWideCStringEquals(const wchar_t *a, const wchar_t *b) { return SameWideText(a, b, true); }
};

// `==`, but by elements for arrays.
template <class A, class B> bool ArrayEq(const A &a, const B &b) {
  if constexpr (std::is_array_v<A>)
    return std::equal(std::begin(a), std::end(a), std::begin(b), [](auto &x, auto &y) { return internal::ArrayEq(x, y); });
  else
    return a == b;
}

template <class Iterator, class T> Iterator ArrayAwareFind(Iterator at, Iterator end, const T &wanted) {
  while (at != end && !internal::ArrayEq(*at, wanted)) ++at;
  return at;
}

// `=`, but by elements for arrays.
template <class T> void CopyArray(const T &from, T &to) {
  if constexpr (std::is_array_v<T>)
    for (size_t index = 0; index < std::extent_v<T>; index++) internal::CopyArray(from[index], to[index]);
  else
    to = from;
}

struct RelationToSourceReference {};
struct RelationToSourceCopy {};

// An array as a container, which refers to it or shares a copy of it.
template <class T> class NativeArray {
 public:
  using value_type = T;
  using iterator = T *;
  using const_iterator = const T *;

  NativeArray(const T *first, size_t size, RelationToSourceReference) : first_(first), size_(size) {}
  NativeArray(const T *first, size_t size, RelationToSourceCopy) : size_(size) {
    T *copy = new T[size];
    for (size_t index = 0; index < size; index++) internal::CopyArray(first[index], copy[index]);
    first_ = copy;
    copy_.reset(copy, [](T *it) { delete[] it; });
  }

  size_t size() const { return size_; }
  const T *begin() const { return first_; }
  const T *end() const { return first_ + size_; }
  bool operator==(const NativeArray &other) const {
    return std::equal(begin(), end(), other.begin(), other.end(), [](auto &a, auto &b) { return internal::ArrayEq(a, b); });
  }

 private:
  const T *first_;
  size_t size_;
  std::shared_ptr<void> copy_;
};

}  // namespace internal
}  // namespace testing

#endif
