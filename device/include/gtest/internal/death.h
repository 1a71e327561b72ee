// Death tests. The thread waits while the runner loads the image a second time, and runs the test
// there as far as this statement.
#ifndef _GPUC_GTEST_DEATH_H
#define _GPUC_GTEST_DEATH_H

#include <gtest/internal/regex.h>
#include <sstream>

namespace testing {

template <class> class Matcher;

// These take a status as `wait` gives it.
class ExitedWithCode {
 public:
  explicit ExitedWithCode(int code) : code_(code) {}
  bool operator()(int status) const { return (status & 0x7f) == 0 && status >> 8 == code_; }

 private:
  int code_;
};

class KilledBySignal {
 public:
  explicit KilledBySignal(int signal) : signal_(signal) {}
  bool operator()(int status) const { return signal_ != 0 && (status & 0x7f) == signal_; }

 private:
  int signal_;
};

namespace internal {

inline bool AlwaysTrue() { return true; }
inline bool AlwaysFalse() { return false; }
inline bool ExitedUnsuccessfully(int status) { return status != 0; }

class DeathTest {
 public:
  __GPUC_TEST_COLD explicit DeathTest(Site site) : site_(site) {
    Answer answer = AskAfterOutput(__GPUC_DEATH, site.line);
    fate_ = __gpuc_test_fate(answer.Number());
    status_ = int(answer.Number());
    output_ = answer.Text();
  }
  DeathTest(const DeathTest &) = delete;
  ~DeathTest() {
    if (ShouldExecute()) End(__GPUC_RETURNED);
  }

  bool ShouldExecute() const { return fate_ == __GPUC_EXECUTE; }
  [[noreturn]] void Survive() const { End(__GPUC_LIVED); }

  // Like the other checks, it leaves a failure open.
  template <class Predicate, class Wanted> bool Check(Predicate predicate, const Wanted &wanted) const {
    if (fate_ == __GPUC_PASS_OVER) return true;
    if (fate_ != __GPUC_DIED || !predicate(status_)) return Fail({});
    if constexpr (std::is_convertible<const Wanted &, RE>::value) {
      return CheckOutput(wanted);
    } else if constexpr (std::is_convertible<const Wanted &, const RE *>::value) {
      return CheckOutput(*std::unique_ptr<const RE>(wanted));
    } else {
      const Matcher<const std::conditional_t<true, std::string, Wanted> &> matcher = wanted;
      if (matcher.Matches(output_)) return true;
      std::ostringstream description;
      matcher.DescribeTo(&description);
      return Fail(description.str());
    }
  }

 private:
  __GPUC_TEST_COLD bool CheckOutput(const RE &regex) const {
    return RE::PartialMatch(output_, regex) || Fail("contains regular expression " + PrintToString(regex.pattern()));
  }

  __GPUC_TEST_COLD bool Fail(const std::string &wanted_output) const {
    site_.Open();
    PutArgument(fate_), PutArgument(status_), PutArgument(output_), PutArgument(wanted_output);
    return false;
  }

  [[noreturn]] __GPUC_TEST_COLD static void End(__gpuc_test_fate fate) {
    __gpuc_test_declare(__GPUC_SURVIVAL, "", fate, "", nullptr);
    abort();
  }

  Site site_;
  __gpuc_test_fate fate_;
  int status_;
  std::string output_;
};

}  // namespace internal
}  // namespace testing

#endif
