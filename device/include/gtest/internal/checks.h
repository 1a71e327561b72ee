// The functions behind EXPECT and ASSERT. Each says whether its check has passed, and if not leaves
// a failure open, for `<<` to add to.
#ifndef _GPUC_GTEST_CHECKS_H
#define _GPUC_GTEST_CHECKS_H

#include <gtest/internal/message.h>

namespace testing {
namespace internal {

struct Site {
  unsigned kind;
  unsigned line;
  const char *file;
  // The check's name and its expressions, from which the host words the failure.
  const char *heading;

  bool Open() const {
    __gpuc_test_open(kind, file, line, heading);
    return false;
  }
};

// A character pointer that is to be shown as a string.
struct CString {
  const char *text;
  void GpucShow(Stream &out) const { PrintTersely(out, text); }
};

// A number that is to be shown with all its digits.
struct Precise {
  double value;
  void GpucShow(Stream &out) const { out.PutReal(__GPUC_PRECISE, value); }
};

// Scalars go by value, so that a check which passes keeps its operands in registers.
template <class T, bool = __is_scalar(T) || __is_same(T, CString) || __is_same(T, Precise)> struct Passed {
  using Type = const T &;
};
template <class T> struct Passed<T, true> {
  using Type = __remove_cv(T);
};

template <class T> __GPUC_TEST_COLD void PutOperand(typename Passed<T>::Type value) {
  Stream out(__GPUC_OPERAND);
  // A printer of the user's may write nothing, and the operand must still begin.
  if constexpr (!__is_arithmetic(T)) out << "";
  internal::Print(out, value);
}

template <class... T>
__GPUC_TEST_COLD void OpenWith(unsigned kind, const char *file, unsigned line, const char *heading,
                               typename Passed<T>::Type... operands) {
  __gpuc_test_open(kind, file, line, heading);
  (PutOperand<T>(operands), ...);
}

template <class... T> GTEST_INLINE_ inline bool Fail(Site site, const T &...operands) {
  OpenWith<T...>(site.kind, site.file, site.line, site.heading, operands...);
  return false;
}

// A character pointer that has been compared with a string class is a string.
template <class Other, class T> GTEST_INLINE_ inline decltype(auto) Beside(const T &value) {
  if constexpr (kIsCString<T> && kIsString<Other>)
    return CString{value};
  else
    return value;
}

#define GTEST_COMPARISON_(Name, op)                                                                  \
  template <class A, class B>                                                                        \
  GTEST_INLINE_ inline auto Name(Site site, const A &a, const B &b) -> decltype(bool(a op b)) {      \
    return bool(a op b) || Fail(site, Beside<B>(a), Beside<A>(b));                                   \
  }
// Only a literal NULL or 0 converts to a `NullLiteral *`.
#define GTEST_NULL_COMPARISON_(Name, op)                                                             \
  template <class T> GTEST_INLINE_ inline bool Name(Site site, T *a, NullLiteral *) {                \
    return a op nullptr || Fail(site, a, nullptr);                                                   \
  }                                                                                                  \
  template <class T> GTEST_INLINE_ inline bool Name(Site site, NullLiteral *, T *b) {                \
    return nullptr op b || Fail(site, nullptr, b);                                                   \
  }

struct NullLiteral;

GTEST_COMPARISON_(CheckEq, ==)
GTEST_COMPARISON_(CheckNe, !=)
GTEST_COMPARISON_(CheckLt, <)
GTEST_COMPARISON_(CheckLe, <=)
GTEST_COMPARISON_(CheckGt, >)
GTEST_COMPARISON_(CheckGe, >=)
GTEST_NULL_COMPARISON_(CheckEq, ==)
GTEST_NULL_COMPARISON_(CheckNe, !=)

template <class T> GTEST_INLINE_ inline bool CheckTruth(Site site, bool wanted, const T &condition) {
  if (static_cast<bool>(condition) == wanted) return true;
  site.Open();
  if constexpr (__is_same(T, AssertionResult)) Stream(__GPUC_OPERAND) << condition.message();
  return false;
}

GTEST_INLINE_ inline bool CheckStrings(Site site, bool same, bool ignore_case, const char *a, const char *b) {
  return bool(__gpuc_test_same_text(a, b, ignore_case)) == same || Fail(site, CString{a}, CString{b});
}

inline bool SameWideText(const wchar_t *a, const wchar_t *b, bool ignore_case) {
  if (!a || !b) return a == b;
  const auto fold = [=](wchar_t letter) { return ignore_case && letter >= 'A' && letter <= 'Z' ? letter | 32 : letter; };
  for (; fold(*a) == fold(*b); a++, b++)
    if (!*a) return true;
  return false;
}

struct WideString {
  const wchar_t *text;
  void GpucShow(Stream &out) const { text ? PrintWide(out, text, __builtin_wcslen(text)) : void(out << "NULL"); }
};

// It is a template so that two null pointers choose the other.
template <class = void> bool CheckStrings(Site site, bool same, bool ignore_case, const wchar_t *a, const wchar_t *b) {
  return SameWideText(a, b, ignore_case) == same || Fail(site, WideString{a}, WideString{b});
}

// CUDA's 16-bit classes as the compiler's types, since a program can turn their conversions off.
template <class T> GTEST_INLINE_ inline auto Unwrap(const T &value, int) -> decltype(value.__native()) {
  return value.__native();
}
// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the result is used within the expression.
template <class T> GTEST_INLINE_ inline const T &Unwrap(const T &value, long) { return value; }

// An argument of EXPECT_NEAR.
struct Real {
  double value;
  GTEST_INLINE_ Real(double number) : value(number) {}
  template <class T, class = int T::*> GTEST_INLINE_ Real(T number) : value(internal::Unwrap(number, 0)) {}
};

inline unsigned long Ulps(_Float16 a, _Float16 b) { return __gpuc_test_half_ulps(a, b); }
inline unsigned long Ulps(__bf16 a, __bf16 b) { return __gpuc_test_bf16_ulps(a, b); }
inline unsigned long Ulps(float a, float b) { return __gpuc_test_float_ulps(a, b); }
inline unsigned long Ulps(double a, double b) { return __gpuc_test_double_ulps(a, b); }

template <class T> GTEST_INLINE_ inline bool CheckAlmostEqual(Site site, T a, T b) {
  return Ulps(a, b) <= 4 || Fail(site, a, b);
}

// The expected value is rounded to the type of the actual one. A NaN matches only a NaN.
template <class A, class B> GTEST_INLINE_ inline bool CheckUlp(Site site, A given, B wanted, unsigned long most) {
  auto actual = internal::Unwrap(given, 0);
  using T = decltype(actual);
  static_assert(__is_floating_point(T) && !__is_same(T, long double),
                "EXPECT_ULP's first argument is a float, a double or a 16-bit float");
  // One 16-bit type converts to the other only by way of float.
  using Wanted = __remove_cvref(decltype(internal::Unwrap(wanted, 0)));
  T expected = static_cast<T>(__type_pack_element<sizeof(Wanted) == 2, Wanted, float>(internal::Unwrap(wanted, 0)));
  unsigned long ulps = Ulps(actual, expected);
  if (ulps == ~0ul ? Ulps(actual, actual) && Ulps(expected, expected) : ulps <= most) return true;
  Fail(site, actual, expected, most);
  __gpuc_test_put_ulps(ulps);
  return false;
}

GTEST_INLINE_ inline bool CheckNear(Site site, Real left, Real right, Real bound) {
  const double a = left.value, b = right.value, error = bound.value;
  return __gpuc_test_near(a, b, error) ||
         Fail(site, Precise{a}, Precise{b}, Precise{error}, Precise{__builtin_fabs(a - b)});
}

template <class T> GTEST_INLINE_ inline decltype(auto) Tersely(const T &value) { return Beside<Message>(value); }

template <class Predicate, class... T>
GTEST_INLINE_ inline bool CheckPredicate(Site site, Predicate predicate, const T &...values) {
  return bool(predicate(values...)) || Fail(site, Tersely(values)...);
}

// Runs its statement between its construction and `Check`.
class FatalFailureWatch {
 public:
  bool Check(Site site) const { return __gpuc_test_fatal_failures() == before_ || site.Open(); }

 private:
  unsigned before_ = __gpuc_test_fatal_failures();
};

}  // namespace internal
}  // namespace testing

#endif
