// The device's copy of the runner's list of tests.
#ifndef _GPUC_GTEST_TEST_INFO_H
#define _GPUC_GTEST_TEST_INFO_H

#include <gtest/internal/results.h>

namespace testing {

class TestInfo {
 public:
  explicit TestInfo(internal::Answer &answer)
      : suite_(answer.Text()),
        type_param_(answer.Text()),
        name_(answer.Text()),
        value_param_(answer.Text()),
        file_(answer.Text()),
        line_(int(answer.Number())),
        should_run_(answer.Number()),
        is_reportable_(answer.Number()),
        is_disabled_(answer.Number()),
        is_in_another_shard_(answer.Number()) {}

  const char *test_suite_name() const { return suite_.c_str(); }
  const char *test_case_name() const { return test_suite_name(); }
  const char *name() const { return name_.c_str(); }
  const char *type_param() const { return internal::NullIfEmpty(type_param_); }
  const char *value_param() const { return internal::NullIfEmpty(value_param_); }
  const char *file() const { return file_.c_str(); }
  int line() const { return line_; }
  bool should_run() const { return should_run_; }
  bool is_reportable() const { return is_reportable_; }
  bool is_in_another_shard() const { return is_in_another_shard_; }
  const TestResult *result() const { return &result_; }

 private:
  friend class TestSuite;
  friend class UnitTest;

  std::string suite_, type_param_, name_, value_param_, file_;
  int line_;
  bool should_run_, is_reportable_, is_disabled_, is_in_another_shard_;
  TestResult result_;
};

class TestSuite {
 public:
  const char *name() const { return tests_[0].test_suite_name(); }
  const char *type_param() const { return tests_[0].type_param(); }

  int total_test_count() const { return int(tests_.size()); }
#define GTEST_COUNT_(name, condition) \
  int name() const {                  \
    int count = 0;                    \
    for (const TestInfo &test : tests_) count += (condition); \
    return count;                     \
  }
  GTEST_COUNT_(test_to_run_count, test.should_run_)
  GTEST_COUNT_(successful_test_count, test.should_run_ && test.result_.Passed())
  GTEST_COUNT_(skipped_test_count, test.should_run_ && test.result_.Skipped())
  GTEST_COUNT_(failed_test_count, test.should_run_ && test.result_.Failed())
  GTEST_COUNT_(reportable_test_count, test.is_reportable_)
  GTEST_COUNT_(disabled_test_count, test.is_disabled_)
  GTEST_COUNT_(reportable_disabled_test_count, test.is_reportable_ && test.is_disabled_)
#undef GTEST_COUNT_

  bool should_run() const { return test_to_run_count() != 0; }
  bool Failed() const { return failed_test_count() != 0 || result_.Failed(); }
  bool Passed() const { return !Failed(); }
  TimeInMillis start_timestamp() const { return result_.start_timestamp(); }
  TimeInMillis elapsed_time() const { return result_.elapsed_time(); }
  const TestResult &ad_hoc_test_result() const { return result_; }

  // In the order in which they run.
  const TestInfo *GetTestInfo(int index) const { return unsigned(index) < order_.size() ? &tests_[order_[index]] : nullptr; }

 private:
  friend class UnitTest;

  std::vector<TestInfo> tests_;
  std::vector<int> order_;
  TestResult result_;
};

using TestCase = TestSuite;

}  // namespace testing

#endif
