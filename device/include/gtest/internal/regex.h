// POSIX's extended regular expressions, which the host matches.
#ifndef _GPUC_GTEST_REGEX_H
#define _GPUC_GTEST_REGEX_H

#include <gtest/internal/assertions.h>
#include <gtest/internal/question.h>

namespace testing {
namespace internal {

class RE {
 public:
  RE(const std::string &pattern) : pattern_(pattern) {}
  RE(const char *pattern) : pattern_(pattern) {}
  const char *pattern() const { return pattern_.c_str(); }

  static bool FullMatch(const std::string &text, const RE &regex) { return regex.Matches(text, true); }
  static bool PartialMatch(const std::string &text, const RE &regex) { return regex.Matches(text, false); }

 private:
  __attribute__((__noinline__)) bool Matches(const std::string &text, bool is_whole) const {
    const long result = Ask(__GPUC_MATCH, pattern_, text, is_whole).Number();
    if (result < 0)
      ADD_FAILURE() << "Regular expression \"" << pattern_ << "\" is not a valid POSIX Extended regular expression.";
    return result > 0;
  }

  std::string pattern_;
};

}  // namespace internal
}  // namespace testing

#endif
