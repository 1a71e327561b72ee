// Shows a value of any type, and keeps messages.
#ifndef _GPUC_GTEST_PRINT_H
#define _GPUC_GTEST_PRINT_H

#include <gtest/internal/standard.h>
#include <stdlib.h>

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

GTEST_DETECT_(kHasPrintTo, PrintTo(value, Declval<Stream *>()));
GTEST_DETECT_(kIsStreamable, Declval<Stream &>() << value);
GTEST_DETECT_(kIsStandard, Standard<__remove_cv(T)>::Show(Declval<Stream &>(), value));
GTEST_DETECT_(kIsString, internal::Characters(value), value.size());
GTEST_DETECT_(kIsContainer, value.begin() != value.end(), *value.begin());

template <class T> constexpr bool kIsCString = __is_same(__decay(T), char *) || __is_same(__decay(T), const char *);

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

// A pointer is not followed, because it may not point to a string.
template <class T> GTEST_INLINE_ inline void Print(Stream &out, const T &value) {
  using Plain = __remove_cv(T);
  if constexpr (kHasPrintTo<T>) {
    PrintTo(value, &out);
  } else if constexpr (__is_integral(T)) {
    PrintInteger<Plain>(out, value);
  } else if constexpr (__is_floating_point(T)) {
    out.PutReal(sizeof(T) == 2 ? __GPUC_BRIEF : sizeof(T) == 4 ? __GPUC_FLOAT : __GPUC_DOUBLE, value);
  } else if constexpr (__is_same(Plain, decltype(nullptr))) {
    out << "(nullptr)";
  } else if constexpr (__is_pointer(T)) {
    value ? out.Put(__GPUC_ADDRESS, (unsigned long)value) : out << "NULL";
  } else if constexpr (__is_array(T) && kIsCString<T>) {
    out.Put(__GPUC_QUOTED, 0, value, sizeof value - !value[sizeof value - 1]);
  } else if constexpr (kIsString<T>) {
    out.Put(__GPUC_QUOTED, 0, internal::Characters(value), value.size());
  } else if constexpr (kIsStandard<T>) {
    Standard<Plain>::Show(out, value);
  } else if constexpr (__is_array(T) || kIsContainer<T>) {
    PrintElements(out, value);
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
  else if constexpr (kIsStreamable<T>)
    out << value;
  else
    internal::Print(out, value);
}

}  // namespace internal

// Text on the heap. It also stands in for the `std::string` that GoogleTest's functions return.
class Message {
  template <class A> using String = std::basic_string<char, std::char_traits<char>, A>;

 public:
  Message() = default;
  Message(const char *text) { *this << text; }
  template <class A> Message(const String<A> &text) { *this << text; }
  Message(const Message &other) { *this << other; }
  Message(Message &&other) : text_(other.Release()) {}
  Message &operator=(Message other) {
    __gpuc_test_text old = text_;
    text_ = other.text_;
    other.text_ = old;
    return *this;
  }
  GTEST_INLINE_ ~Message() {
    if (text_.data) free(text_.data);
  }

  template <class T> Message &operator<<(const T &value) {
    internal::Stream out(&text_);
    internal::Write(out, value);
    return *this;
  }
  Message &operator<<(const Message &other) {
    if (other.size()) internal::Stream(&text_).write(other.c_str(), other.size());
    return *this;
  }

  template <class T> Message operator+(const T &tail) const { return Message(*this) << tail; }
  friend Message operator+(const char *head, const Message &tail) { return Message(head) << tail; }
  template <class A> friend Message operator+(const String<A> &head, const Message &tail) { return Message(head) << tail; }
  friend bool operator==(const Message &a, const Message &b) { return __gpuc_test_same_text(a.c_str(), b.c_str(), 0); }
  friend bool operator!=(const Message &a, const Message &b) { return !(a == b); }

  const char *c_str() const { return text_.data ? text_.data : ""; }
  unsigned long size() const { return text_.size; }
  const Message &GetString() const { return *this; }
  template <class A> operator String<A>() const { return String<A>(c_str(), size()); }

 private:
  friend class ScopedTrace;
  template <class T> friend Message PrintToString(const T &);

  __gpuc_test_text Release() {
    __gpuc_test_text text = text_;
    text_ = {};
    return text;
  }

  __gpuc_test_text text_ = {};
};

template <class T> Message PrintToString(const T &value) {
  Message message;
  internal::Stream out(&message.text_);
  internal::PrintTersely(out, value);
  return message;
}

// The result of a predicate, with its explanation.
class AssertionResult {
 public:
  template <class T> explicit AssertionResult(const T &success) : success_(static_cast<bool>(success)) {}

  operator bool() const { return success_; }
  AssertionResult operator!() const {
    AssertionResult opposite = *this;
    opposite.success_ = !success_;
    return opposite;
  }
  const char *message() const { return message_.c_str(); }
  const char *failure_message() const { return message(); }

  template <class T> AssertionResult &operator<<(const T &value) {
    message_ << value;
    return *this;
  }

 private:
  bool success_;
  Message message_;
};

inline AssertionResult AssertionSuccess() { return AssertionResult(true); }
inline AssertionResult AssertionFailure() { return AssertionResult(false); }

// Adds its message to each failure that this thread has while it lives.
class ScopedTrace {
 public:
  template <class T> ScopedTrace(const char *file, int line, const T &note) {
    trace_ = {__gpuc_test_set_trace(&trace_), file, unsigned(line), (Message() << note).Release()};
  }
  ScopedTrace(const ScopedTrace &) = delete;
  ~ScopedTrace() {
    __gpuc_test_set_trace(trace_.outer);
    free(trace_.note.data);
  }

 private:
  __gpuc_test_trace trace_;
};

}  // namespace testing

#endif
