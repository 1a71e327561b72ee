// What `<<` writes to.
#ifndef _GPUC_GTEST_STREAM_H
#define _GPUC_GTEST_STREAM_H

#include <__cstddef/size_t.h>
#include <__fwd/ostream.h>
#include <gpuc/test_abi.h>

// These are inlined so that the kind of stream is known, and an image whose messages all go to the
// host holds neither the heap nor the code that prints floats.
#define GTEST_INLINE_ __attribute__((__always_inline__))

_LIBCPP_BEGIN_NAMESPACE_STD

// It is `std::ostream`. It writes to a text on the heap, or to a field of the item that this
// thread is sending to the host.
template <> class basic_ostream<char> {
 public:
  explicit basic_ostream(__gpuc_test_text *text) : text_(text) {}
  explicit basic_ostream(__gpuc_test_field field) : field_(field) {}
  basic_ostream(const basic_ostream &) = delete;

  GTEST_INLINE_ basic_ostream &Put(__gpuc_test_format format, unsigned long word, const void *bytes = nullptr,
                                   unsigned long size = 0) {
    if (!text_)
      __gpuc_test_put(field_ | unsigned(format) << 8, word, bytes, size);
    else if (format >= __GPUC_FLOAT)
      __gpuc_test_append_real(text_, format, word);
    else
      __gpuc_test_append(text_, format, word, bytes, size);
    if (field_ == __GPUC_OPERAND) field_ = __GPUC_MORE;
    return *this;
  }

  GTEST_INLINE_ basic_ostream &PutReal(__gpuc_test_format format, double value) {
    return Put(format, __builtin_bit_cast(unsigned long, value));
  }

  // A message shows every digit of a number, where a value's printer shows six.
  GTEST_INLINE_ void ShowAllDigits() { reals_ = __GPUC_PRECISE; }

  GTEST_INLINE_ basic_ostream &flush() { return *this; }
  GTEST_INLINE_ basic_ostream &put(char byte) { return write(&byte, 1); }
  GTEST_INLINE_ basic_ostream &write(const char *bytes, unsigned long size) { return Put(__GPUC_TEXT, 0, bytes, size); }

  GTEST_INLINE_ basic_ostream &operator<<(const char *text) {
    return text ? write(text, __builtin_strlen(text)) : write("(null)", 6);
  }
  GTEST_INLINE_ basic_ostream &operator<<(const void *address) {
    return address ? Put(__GPUC_ADDRESS, reinterpret_cast<unsigned long>(address)) : *this << nullptr;
  }
  GTEST_INLINE_ basic_ostream &operator<<(decltype(nullptr)) { return *this << "(null)"; }
  GTEST_INLINE_ basic_ostream &operator<<(bool value) { return *this << (value ? "true" : "false"); }
  GTEST_INLINE_ basic_ostream &operator<<(char value) { return write(&value, 1); }
  GTEST_INLINE_ basic_ostream &operator<<(signed char value) { return *this << char(value); }
  GTEST_INLINE_ basic_ostream &operator<<(unsigned char value) { return *this << char(value); }
  GTEST_INLINE_ basic_ostream &operator<<(int value) { return Put(__GPUC_SIGNED, value); }
  GTEST_INLINE_ basic_ostream &operator<<(long value) { return Put(__GPUC_SIGNED, value); }
  GTEST_INLINE_ basic_ostream &operator<<(long long value) { return Put(__GPUC_SIGNED, value); }
  GTEST_INLINE_ basic_ostream &operator<<(unsigned value) { return Put(__GPUC_UNSIGNED, value); }
  GTEST_INLINE_ basic_ostream &operator<<(unsigned long value) { return Put(__GPUC_UNSIGNED, value); }
  GTEST_INLINE_ basic_ostream &operator<<(unsigned long long value) { return Put(__GPUC_UNSIGNED, value); }
  GTEST_INLINE_ basic_ostream &operator<<(_Float16 value) { return *this << double(value); }
  GTEST_INLINE_ basic_ostream &operator<<(__bf16 value) { return *this << double(value); }
  // CUDA's 16-bit classes, and their pairs.
  template <class T, class = decltype(T::__of(0))> GTEST_INLINE_ basic_ostream &operator<<(const T &value) {
    return *this << value.__native();
  }
  template <class T, typename T::__Vector * = nullptr> GTEST_INLINE_ basic_ostream &operator<<(const T &pair) {
    return *this << "(" << pair.x << ", " << pair.y << ")";
  }
  GTEST_INLINE_ basic_ostream &operator<<(double value) { return PutReal(reals_, value); }
  GTEST_INLINE_ basic_ostream &operator<<(long double value) { return *this << double(value); }
  GTEST_INLINE_ basic_ostream &operator<<(basic_ostream &(*manipulator)(basic_ostream &)) { return manipulator(*this); }

 private:
  __gpuc_test_text *text_ = nullptr;
  unsigned field_ = 0;
  __gpuc_test_format reals_ = __GPUC_BRIEF;
};

_LIBCPP_END_NAMESPACE_STD

namespace testing {
namespace internal {
using Stream = std::ostream;
}  // namespace internal
}  // namespace testing

#endif
