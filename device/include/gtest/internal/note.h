// What `<<` adds to an open result: `Closer() = Note() << ...`.
#ifndef _GPUC_GTEST_NOTE_H
#define _GPUC_GTEST_NOTE_H

#include <gtest/internal/checks.h>

namespace testing {
namespace internal {

// The optimiser removes each of these where nothing sets it, or nothing reads it.
template <class = void> struct Program {
  // It uses `UnitTest`, so it may have listeners.
  static bool is_observed;
  static bool is_initialised;
};
template <class T> bool Program<T>::is_observed = false;
template <class T> bool Program<T>::is_initialised = false;

// A note that has had a manipulator, or a printer which may have used one.
struct StyledNote {
  Style style = {};

  template <class T> __GPUC_TEST_COLD StyledNote &operator<<(const T &value) {
    Stream out(__GPUC_NOTE, &style);
    internal::Write(out, value);
    return *this;
  }
  template <class Char = char> StyledNote &operator<<(Manipulator manipulator) {
    Stream out(__GPUC_NOTE, &style);
    internal::Manipulate<Char>(out, manipulator);
    return *this;
  }
};

struct Note {
  template <class T> __GPUC_TEST_COLD static void Put(typename Passed<T>::Type value) {
    Stream out(__GPUC_NOTE);
    internal::Write(out, value);
  }

  template <class T> GTEST_INLINE_ auto operator<<(const T &value) const {
    if constexpr (NeedsOstream<T>()) {
      return StyledNote(StyledNote() << value);
    } else {
      // One copy serves literals of every length.
      if constexpr (kIsCString<T>)
        Put<const char *>(value);
      else
        Put<T>(value);
      return Note();
    }
  }
  template <class Char = char> GTEST_INLINE_ Note operator<<(Manipulator manipulator) const {
    Stream out(__GPUC_NOTE);
    internal::Manipulate<Char>(out, manipulator);
    return {};
  }
};

// What follows SUCCEED(), which only a listener can see.
struct Success {
  GTEST_INLINE_ Success(const char *file, unsigned line) {
    if (Program<>::is_observed) __gpuc_test_open(__GPUC_SUCCESS, file, line, "Succeeded");
  }
  template <class T> GTEST_INLINE_ Success operator<<(const T &value) const {
    if (Program<>::is_observed) Note() << value;
    return *this;
  }
  template <class Char = char> GTEST_INLINE_ Success operator<<(Manipulator manipulator) const {
    if (Program<>::is_observed) Note().operator<< <Char>(manipulator);
    return *this;
  }
};

struct Closer {
  void operator=(Note) const { __gpuc_test_close(); }
  void operator=(const StyledNote &) const { __gpuc_test_close(); }
  GTEST_INLINE_ void operator=(Success) const {
    if (Program<>::is_observed) __gpuc_test_close();
  }
};

}  // namespace internal
}  // namespace testing

#endif
