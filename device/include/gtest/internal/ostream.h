// A real `std::ostream` on top of a `Stream`, for users' printers and manipulators. All of it depends on
// `Char`, so only a file that has those needs <ostream>.
#ifndef _GPUC_GTEST_OSTREAM_H
#define _GPUC_GTEST_OSTREAM_H

#include <__fwd/ios.h>
#include <__fwd/ostream.h>
#include <__fwd/streambuf.h>
#include <gtest/internal/stream.h>

_LIBCPP_BEGIN_NAMESPACE_STD
template <class _CharT, class _Traits>
_LIBCPP_HIDE_FROM_ABI inline basic_ostream<_CharT, _Traits> &endl(basic_ostream<_CharT, _Traits> &);
_LIBCPP_END_NAMESPACE_STD

namespace testing {
namespace internal {

using Manipulator = std::ostream &(*)(std::ostream &);

template <class Char> class Ostream final : std::basic_streambuf<Char> {
 public:
  __attribute__((__noinline__)) explicit Ostream(Stream out) : out_(out), real_(this) {
    if (out.ShowsAllDigits()) real_.precision(17);
    if (const Style *style = out.style(); style && style->put) {
      real_.flags(style->flags);
      real_.width(style->width);
      real_.precision(style->precision);
      real_.fill(style->fill);
    }
  }

  __attribute__((__noinline__)) ~Ostream() override {
    if (Style *style = out_.style())
      *style = {&PutStyled, real_.flags(), int(real_.width()), int(real_.precision()), real_.fill()};
  }

  std::basic_ostream<Char> &real() { return real_; }

 private:
  long xsputn(const Char *bytes, long size) override {
    out_.PutUnstyled(__GPUC_TEXT, 0, bytes, size);
    return size;
  }

  int overflow(int byte) override {
    const Char text = Char(byte);
    if (byte != -1) xsputn(&text, 1);
    return 0;
  }

  static void PutStyled(Stream out, __gpuc_test_format format, unsigned long word, const void *bytes, unsigned long size) {
    Ostream stream(out);
    std::basic_ostream<Char> &real = stream.real_;
    if (format == __GPUC_TEXT)
      __put_character_sequence(real, static_cast<const Char *>(bytes), size);
    else if (format == __GPUC_SIGNED)
      size == sizeof(int) ? real << int(word) : real << long(word);
    else if (format == __GPUC_UNSIGNED)
      real << word;
    else if (format >= __GPUC_FLOAT)
      real << __builtin_bit_cast(double, word);
    else
      out.PutUnstyled(format, word, bytes, size);
  }

  Stream out_;
  std::basic_ostream<Char> real_;
};

// Calls `write` with a real stream. The empty text starts an operand, which the copy then continues.
template <class Write, class Char = char> GTEST_INLINE_ inline void WriteThrough(Stream &out, Write write) {
  if (!out.style()) out << "";
  Ostream<Char> stream(out);
  write(stream.real());
}

template <class Char> GTEST_INLINE_ inline void Manipulate(Stream &out, Manipulator manipulator) {
  if (manipulator == &std::endl<Char, std::char_traits<Char>>)
    out.PutUnstyled(__GPUC_TEXT, 0, "\n", 1);
  else
    internal::WriteThrough(out, manipulator);
}

}  // namespace internal
}  // namespace testing

#endif
