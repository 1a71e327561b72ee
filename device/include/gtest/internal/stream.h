// What `<<` writes to. It is not a `std::ostream`, which would bring a locale into every test.
#ifndef _GPUC_GTEST_STREAM_H
#define _GPUC_GTEST_STREAM_H

#include <gpuc/test_abi.h>

// These are inlined so that the kind of stream is known, and an image whose messages all go to the
// host holds neither the heap nor the code that prints floats.
#define GTEST_INLINE_ __attribute__((__always_inline__))

namespace testing {
namespace internal {

class Stream;

// What manipulators have done to a message. It counts only once `put` is set.
struct Style {
  void (*put)(Stream, __gpuc_test_format, unsigned long word, const void *bytes, unsigned long size);
  unsigned flags;
  int width, precision;
  char fill;
};

// Writes to a text on the heap, or to a field of the item that this thread is sending to the host.
class Stream {
 public:
  explicit Stream(__gpuc_test_text *text, Style *style = nullptr) : text_(text), style_(style) {}
  explicit Stream(__gpuc_test_field field, Style *style = nullptr) : style_(style), field_(field) {}

  GTEST_INLINE_ Stream &Put(__gpuc_test_format format, unsigned long word, const void *bytes = nullptr,
                            unsigned long size = 0) {
    if (!style_ || !style_->put) return PutUnstyled(format, word, bytes, size);
    style_->put(*this, format, word, bytes, size);
    return *this;
  }

  GTEST_INLINE_ Stream &PutUnstyled(__gpuc_test_format format, unsigned long word, const void *bytes,
                                    unsigned long size) {
    if (!text_)
      __gpuc_test_put(field_ | unsigned(format) << 8, word, bytes, size);
    else if (format >= __GPUC_FLOAT)
      __gpuc_test_append_real(text_, format, word);
    else
      __gpuc_test_append(text_, format, word, bytes, size);
    if (field_ == __GPUC_OPERAND) field_ = __GPUC_MORE;
    return *this;
  }

  GTEST_INLINE_ Stream &PutReal(__gpuc_test_format format, double value) {
    return Put(format, __builtin_bit_cast(unsigned long, value));
  }

  // A message shows every digit of a number, where a value's printer shows six.
  GTEST_INLINE_ void ShowAllDigits() { reals_ = __GPUC_PRECISE; }
  GTEST_INLINE_ bool ShowsAllDigits() const { return reals_ == __GPUC_PRECISE; }

  // Whether a `const char *` is taken for a string, as it is in gMock's messages.
  GTEST_INLINE_ void FollowStrings() { follows_strings_ = true; }
  GTEST_INLINE_ bool FollowsStrings() const { return follows_strings_; }

  GTEST_INLINE_ Style *style() const { return style_; }

  GTEST_INLINE_ Stream &write(const char *bytes, unsigned long size) { return Put(__GPUC_TEXT, 0, bytes, size); }

  GTEST_INLINE_ Stream &operator<<(const char *text) {
    return text ? write(text, __builtin_strlen(text)) : write("(null)", 6);
  }
  GTEST_INLINE_ Stream &operator<<(const void *address) {
    return address ? Put(__GPUC_ADDRESS, reinterpret_cast<unsigned long>(address)) : *this << nullptr;
  }
  GTEST_INLINE_ Stream &operator<<(decltype(nullptr)) { return *this << "(null)"; }
  GTEST_INLINE_ Stream &operator<<(bool value) { return *this << (value ? "true" : "false"); }
  GTEST_INLINE_ Stream &operator<<(char value) { return write(&value, 1); }
  GTEST_INLINE_ Stream &operator<<(signed char value) { return *this << char(value); }
  GTEST_INLINE_ Stream &operator<<(unsigned char value) { return *this << char(value); }
  GTEST_INLINE_ Stream &operator<<(int value) { return Put(__GPUC_SIGNED, value, nullptr, style_ ? sizeof value : 0); }
  GTEST_INLINE_ Stream &operator<<(long value) { return Put(__GPUC_SIGNED, value); }
  GTEST_INLINE_ Stream &operator<<(long long value) { return Put(__GPUC_SIGNED, value); }
  GTEST_INLINE_ Stream &operator<<(unsigned value) { return Put(__GPUC_UNSIGNED, value); }
  GTEST_INLINE_ Stream &operator<<(unsigned long value) { return Put(__GPUC_UNSIGNED, value); }
  GTEST_INLINE_ Stream &operator<<(unsigned long long value) { return Put(__GPUC_UNSIGNED, value); }
  GTEST_INLINE_ Stream &operator<<(_Float16 value) { return *this << double(value); }
  GTEST_INLINE_ Stream &operator<<(__bf16 value) { return *this << double(value); }
  // CUDA's 16-bit classes, and their pairs.
  template <class T, class = decltype(T::__of(0))> GTEST_INLINE_ Stream &operator<<(const T &value) {
    return *this << value.__native();
  }
  template <class T, typename T::__Vector * = nullptr> GTEST_INLINE_ Stream &operator<<(const T &pair) {
    return *this << "(" << pair.x << ", " << pair.y << ")";
  }
  GTEST_INLINE_ Stream &operator<<(double value) { return PutReal(reals_, value); }
  GTEST_INLINE_ Stream &operator<<(long double value) { return *this << double(value); }

 private:
  __gpuc_test_text *text_ = nullptr;
  Style *style_;
  unsigned field_ = 0;
  __gpuc_test_format reals_ = __GPUC_BRIEF;
  bool follows_strings_ = false;
};

}  // namespace internal
}  // namespace testing

#endif
