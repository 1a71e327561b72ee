// Messages that a thread keeps for later.
#ifndef _GPUC_GTEST_MESSAGE_H
#define _GPUC_GTEST_MESSAGE_H

#include <gtest/internal/print.h>
#include <stdlib.h>

namespace testing {

// Text on the heap. What returns a `std::string` is a template, so that only its users need <string>.
class Message {
  template <class A> using String = std::basic_string<char, std::char_traits<char>, A>;

 public:
  Message() = default;
  Message(const char *text) { *this << text; }
  template <class A> Message(const String<A> &text) { *this << text; }
  Message(const Message &other) { *this << other; }
  Message(Message &&other) : text_(other.Release()), style_(other.style_) {}
  Message &operator=(Message other) {
    __gpuc_test_text old = text_;
    text_ = other.text_;
    other.text_ = old;
    style_ = other.style_;
    return *this;
  }
  GTEST_INLINE_ ~Message() {
    if (text_.data) free(text_.data);
  }

  template <class T> Message &operator<<(const T &value) {
    // One copy serves literals of every length.
    if constexpr (internal::kIsCString<T>)
      Append<const char *>(value);
    else
      Append<T>(value);
    return *this;
  }
  template <class Char = char> GTEST_INLINE_ Message &operator<<(internal::Manipulator manipulator) {
    internal::Stream out(&text_, &style_);
    internal::Manipulate<Char>(out, manipulator);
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
  template <class Traits>
  friend std::basic_ostream<char, Traits> &operator<<(std::basic_ostream<char, Traits> &out, const Message &message) {
    return out.write(message.c_str(), message.size());
  }

  // The value as a failure shows it.
  template <class T> static Message Showing(const T &value) {
    Message message;
    internal::Stream out(&message.text_);
    out.FollowStrings();
    internal::PrintTersely(out, value);
    return message;
  }

  const char *c_str() const { return text_.data ? text_.data : ""; }
  unsigned long size() const { return text_.size; }
  template <class Text = std::string> Text GetString() const { return Text(c_str(), size()); }
  template <class A> operator String<A>() const { return String<A>(c_str(), size()); }

 private:
  friend class ScopedTrace;

  template <class T> __attribute__((__noinline__)) void Append(const T &value) {
    internal::Stream out(&text_, &style_);
    internal::Write(out, value);
  }

  __gpuc_test_text Release() {
    __gpuc_test_text text = text_;
    text_ = {};
    return text;
  }

  __gpuc_test_text text_ = {};
  internal::Style style_ = {};
};

template <class T, class Text = std::string> Text PrintToString(const T &value) {
  return Message::Showing(value).template GetString<Text>();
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
  template <class Char = char> GTEST_INLINE_ AssertionResult &operator<<(internal::Manipulator manipulator) {
    message_.operator<< <Char>(manipulator);
    return *this;
  }

 private:
  bool success_;
  Message message_;
};

inline AssertionResult AssertionSuccess() { return AssertionResult(true); }
inline AssertionResult AssertionFailure() { return AssertionResult(false); }
inline AssertionResult AssertionFailure(const Message &message) { return AssertionFailure() << message; }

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
