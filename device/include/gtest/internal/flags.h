// GTEST_FLAG and its kin. The runner keeps the values.
#ifndef _GPUC_GTEST_FLAGS_H
#define _GPUC_GTEST_FLAGS_H

#include <gtest/internal/question.h>

namespace testing {
namespace internal {

inline void ParseFlag(const std::string &text, std::string &value) { value = text; }
inline void ParseFlag(const std::string &text, int &value) { value = static_cast<int>(strtol(text.c_str(), nullptr, 10)); }
inline void ParseFlag(const std::string &text, bool &value) { value = text[0] != '0' && (text[0] | 32) != 'f'; }

template <class T> struct Flag {
  const char *name, *initial;

  T Get() const {
    Answer answer = Ask(__GPUC_READ_FLAG, std::string(name));
    T value;
    ParseFlag(answer.Number() ? answer.Text() : initial, value);
    return value;
  }
  operator T() const { return Get(); }

  // Before `InitGoogleTest` this gives only a default.
  const Flag &operator=(const T &value) const {
    Ask(__GPUC_SET_FLAG, std::string(name), (Message() << value).GetString(), Program<>::is_initialised).Number();
    return *this;
  }

  friend bool operator==(const Flag &flag, const T &value) { return flag.Get() == value; }
  friend bool operator!=(const Flag &flag, const T &value) { return flag.Get() != value; }
};

}  // namespace internal

#define GTEST_DEFINE_FLAG_(Type, name, initial) constexpr internal::Flag<Type> FLAGS_gtest_##name = {#name, initial}
GTEST_DEFINE_FLAG_(bool, also_run_disabled_tests, "0");
GTEST_DEFINE_FLAG_(bool, break_on_failure, "0");
GTEST_DEFINE_FLAG_(bool, brief, "0");
GTEST_DEFINE_FLAG_(bool, catch_exceptions, "1");
GTEST_DEFINE_FLAG_(std::string, color, "auto");
GTEST_DEFINE_FLAG_(std::string, death_test_style, "threadsafe");
GTEST_DEFINE_FLAG_(bool, death_test_use_fork, "0");
GTEST_DEFINE_FLAG_(bool, fail_fast, "0");
GTEST_DEFINE_FLAG_(std::string, filter, "*");
GTEST_DEFINE_FLAG_(bool, list_tests, "0");
GTEST_DEFINE_FLAG_(std::string, output, "");
GTEST_DEFINE_FLAG_(bool, print_time, "1");
GTEST_DEFINE_FLAG_(bool, print_utf8, "1");
GTEST_DEFINE_FLAG_(int, random_seed, "0");
GTEST_DEFINE_FLAG_(bool, recreate_environments_when_repeating, "0");
GTEST_DEFINE_FLAG_(int, repeat, "1");
GTEST_DEFINE_FLAG_(bool, shuffle, "0");
GTEST_DEFINE_FLAG_(int, stack_trace_depth, "100");
GTEST_DEFINE_FLAG_(bool, throw_on_failure, "0");
#undef GTEST_DEFINE_FLAG_

}  // namespace testing

#endif
