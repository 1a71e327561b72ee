// What `<<` writes to.
#ifndef _GPUC_GTEST_STREAM_H
#define _GPUC_GTEST_STREAM_H

#include <gpuc/test_abi.h>

// These are inlined so that the kind of stream is known, and an image whose messages all go to the
// host holds neither the heap nor the code that prints floats.
#define GTEST_INLINE_ __attribute__((__always_inline__))

namespace testing {
namespace internal {

// Writes to a text on the heap, or to a field of the item that this thread is sending to the host.
class Stream {
 public:
  explicit Stream(__gpuc_test_text *text) : text_(text) {}
  explicit Stream(__gpuc_test_field field) : field_(field) {}
  Stream(const Stream &) = delete;

  GTEST_INLINE_ Stream &Put(__gpuc_test_format format, unsigned long word, const void *bytes = nullptr,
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

  GTEST_INLINE_ Stream &PutReal(__gpuc_test_format format, double value) {
    return Put(format, __builtin_bit_cast(unsigned long, value));
  }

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
  GTEST_INLINE_ Stream &operator<<(int value) { return Put(__GPUC_SIGNED, value); }
  GTEST_INLINE_ Stream &operator<<(long value) { return Put(__GPUC_SIGNED, value); }
  GTEST_INLINE_ Stream &operator<<(long long value) { return Put(__GPUC_SIGNED, value); }
  GTEST_INLINE_ Stream &operator<<(unsigned value) { return Put(__GPUC_UNSIGNED, value); }
  GTEST_INLINE_ Stream &operator<<(unsigned long value) { return Put(__GPUC_UNSIGNED, value); }
  GTEST_INLINE_ Stream &operator<<(unsigned long long value) { return Put(__GPUC_UNSIGNED, value); }
  GTEST_INLINE_ Stream &operator<<(_Float16 value) { return PutReal(__GPUC_PRECISE, value); }
  GTEST_INLINE_ Stream &operator<<(double value) { return PutReal(__GPUC_PRECISE, value); }
  GTEST_INLINE_ Stream &operator<<(long double value) { return PutReal(__GPUC_PRECISE, value); }
  GTEST_INLINE_ Stream &operator<<(Stream &(*manipulator)(Stream &)) { return manipulator(*this); }

 private:
  __gpuc_test_text *text_ = nullptr;
  unsigned field_ = 0;
};

}  // namespace internal
}  // namespace testing

#endif
