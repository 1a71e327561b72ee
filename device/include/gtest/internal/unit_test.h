// `UnitTest`: a copy of the runner's state, which the runner updates between launches. Threads only read it.
#ifndef _GPUC_GTEST_UNIT_TEST_H
#define _GPUC_GTEST_UNIT_TEST_H

#include <gtest/internal/listeners.h>
#include <gtest/internal/test.h>

namespace testing {

class UnitTest {
 public:
  // It is a template so that only an image which calls it declares the observer.
  template <class T = void> static UnitTest *GetInstance() {
    (void)&Observer<T>::Declare;
    return &Instance();
  }

  GTEST_INLINE_ int Run() { return RUN_ALL_TESTS(); }
  TestEventListeners &listeners() { return listeners_; }

  const TestSuite *current_test_suite() const { return suite_; }
  const TestCase *current_test_case() const { return suite_; }
  const TestInfo *current_test_info() const { return test_; }
  int random_seed() const { return seed_; }

  int total_test_suite_count() const { return int(suites().size()); }
#define GTEST_SUM_(name, term)                             \
  int name() const {                                       \
    int sum = 0;                                           \
    for (const TestSuite &suite : suites()) sum += (term); \
    return sum;                                            \
  }
#define GTEST_SUM_OF_(name) GTEST_SUM_(name, suite.name())
  GTEST_SUM_(test_suite_to_run_count, suite.should_run())
  GTEST_SUM_(successful_test_suite_count, suite.should_run() && suite.Passed())
  GTEST_SUM_(failed_test_suite_count, suite.should_run() && suite.Failed())
  GTEST_SUM_OF_(total_test_count)
  GTEST_SUM_OF_(test_to_run_count)
  GTEST_SUM_OF_(successful_test_count)
  GTEST_SUM_OF_(skipped_test_count)
  GTEST_SUM_OF_(failed_test_count)
  GTEST_SUM_OF_(reportable_test_count)
  GTEST_SUM_OF_(disabled_test_count)
  GTEST_SUM_OF_(reportable_disabled_test_count)
#undef GTEST_SUM_OF_
#undef GTEST_SUM_
  int total_test_case_count() const { return total_test_suite_count(); }
  int test_case_to_run_count() const { return test_suite_to_run_count(); }
  int successful_test_case_count() const { return successful_test_suite_count(); }
  int failed_test_case_count() const { return failed_test_suite_count(); }

  bool Failed() const { return failed_test_suite_count() != 0 || result_.Failed(); }
  bool Passed() const { return !Failed(); }
  TimeInMillis start_timestamp() const { return result_.start_timestamp(); }
  TimeInMillis elapsed_time() const { return result_.elapsed_time(); }
  const TestResult &ad_hoc_test_result() const { return result_; }

  // In the order in which they run.
  const TestSuite *GetTestSuite(int index) const {
    return unsigned(index) < suites().size() ? &suites_[order_[index]] : nullptr;
  }
  const TestCase *GetTestCase(int index) const { return GetTestSuite(index); }

 private:
  template <class> struct Observer {
    __attribute__((__constructor__)) static void Declare() {
      __gpuc_test_declare(__GPUC_OBSERVER, "", 0, "", [](void *it) __GPUC_HOST_ENTRY { Observe(it); });
      internal::Program<>::is_observed = true;
    }
  };

  UnitTest() = default;

  __attribute__((__noinline__)) static UnitTest &Instance() {
    static UnitTest instance;
    return instance;
  }

  const std::vector<TestSuite> &suites() const {
    if (!has_tests_) __gpuc_fatal("UnitTest can list the tests only once RUN_ALL_TESTS() has been called");
    return suites_;
  }

  // The runner calls this for each event and listener.
  static void Observe(void *) {
    internal::Answer answer = internal::Ask(__GPUC_NEXT_EVENT);
    UnitTest &self = Instance();
    for (;;) {
      switch (__gpuc_test_update(answer.Number())) {
        case __GPUC_LIST_TESTS: self.ReadTests(answer); break;
        case __GPUC_ORDER_TESTS: self.ReadOrder(answer); break;
        case __GPUC_ENTER: self.Enter(answer); break;
        case __GPUC_ADD_PART: self.Current().parts_.emplace_back(answer); break;
        case __GPUC_SUMMARISE: self.ReadSummary(answer); break;
        case __GPUC_FINISH: internal::has_unread_results<> = true; break;
        case __GPUC_ANNOUNCE: return self.Announce(answer);
        case __GPUC_UP_TO_DATE: return;
      }
    }
  }

  void ReadTests(internal::Answer &answer) {
    has_tests_ = true;
    suites_ = std::vector<TestSuite>(answer.Number());
    for (TestSuite &suite : suites_)
      for (long count = answer.Number(); count--;) suite.tests_.emplace_back(answer);
  }

  // Starts an iteration.
  void ReadOrder(internal::Answer &answer) {
    iteration_ = int(answer.Number());
    seed_ = int(answer.Number());
    order_.resize(suites_.size());
    for (int &index : order_) {
      TestSuite &suite = suites_[index = int(answer.Number())];
      suite.result_ = {};
      suite.order_.resize(suite.tests_.size());
      for (int &test : suite.order_) suite.tests_[test = int(answer.Number())].result_ = {};
    }
  }

  void Enter(internal::Answer &answer) {
    const long suite = answer.Number(), test = answer.Number();
    Current().is_current_ = false;
    suite_ = suite < 0 ? nullptr : &suites_[suite];
    test_ = test < 0 ? nullptr : &suite_->tests_[test];
    Current().is_current_ = true;
  }

  void ReadSummary(internal::Answer &answer) {
    TestResult &result = Current();
    result.start_ = answer.Number();
    result.elapsed_ = answer.Number();
    result.properties_.clear();
    for (long count = answer.Number(); count--;) result.properties_.emplace_back(answer);
  }

  TestResult &Current() { return test_ ? test_->result_ : suite_ ? suite_->result_ : result_; }

  void Announce(internal::Answer &answer) {
    const auto event = __gpuc_test_event(answer.Number());
    const unsigned long turn = answer.Number(), count = listeners_.all_.size();
    if (turn >= count) return;
    if (turn + 1 < count) internal::Tell(__GPUC_MORE_LISTENERS);
    TestEventListener &listener = *listeners_.all_[event < __GPUC_SET_UP_END ? turn : count - 1 - turn];
    switch (event) {
      case __GPUC_PROGRAM_START: return listener.OnTestProgramStart(*this);
      case __GPUC_ITERATION_START: return listener.OnTestIterationStart(*this, iteration_);
      case __GPUC_SET_UP_START: return listener.OnEnvironmentsSetUpStart(*this);
      case __GPUC_SUITE_START: return listener.OnTestSuiteStart(*suite_);
      case __GPUC_CASE_START: return listener.OnTestCaseStart(*suite_);
      case __GPUC_TEST_START: return listener.OnTestStart(*test_);
      case __GPUC_TEST_DISABLED: return listener.OnTestDisabled(*test_);
      case __GPUC_PART_RESULT: return listener.OnTestPartResult(Current().parts_.back());
      case __GPUC_TEAR_DOWN_START: return listener.OnEnvironmentsTearDownStart(*this);
      case __GPUC_SET_UP_END: return listener.OnEnvironmentsSetUpEnd(*this);
      case __GPUC_TEST_END: return listener.OnTestEnd(*test_);
      case __GPUC_SUITE_END: return listener.OnTestSuiteEnd(*suite_);
      case __GPUC_CASE_END: return listener.OnTestCaseEnd(*suite_);
      case __GPUC_TEAR_DOWN_END: return listener.OnEnvironmentsTearDownEnd(*this);
      case __GPUC_ITERATION_END: return listener.OnTestIterationEnd(*this, iteration_);
      case __GPUC_PROGRAM_END: return listener.OnTestProgramEnd(*this);
    }
  }

  std::vector<TestSuite> suites_;
  std::vector<int> order_;
  TestResult result_;
  TestSuite *suite_ = nullptr;
  TestInfo *test_ = nullptr;
  TestEventListeners listeners_;
  int iteration_ = 0, seed_ = 0;
  bool has_tests_ = false;
};

}  // namespace testing

#endif
