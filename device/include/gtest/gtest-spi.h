// For testing code that is meant to fail a check.
#ifndef _GPUC_GTEST_SPI_H
#define _GPUC_GTEST_SPI_H

#include <gtest/internal/rest.h>

namespace testing {

// Takes the calling thread's results while it lives, and hands them over as it ends. Each thread of a
// test stands for a program of its own, so the two modes are the same.
class ScopedFakeTestPartResultReporter {
 public:
  enum InterceptMode { INTERCEPT_ONLY_CURRENT_THREAD, INTERCEPT_ALL_THREADS };

  __GPUC_TEST_COLD explicit ScopedFakeTestPartResultReporter(TestPartResultArray *parts) : parts_(parts) {
    internal::Tell(__GPUC_INTERCEPT);
  }
  ScopedFakeTestPartResultReporter(InterceptMode, TestPartResultArray *parts) : ScopedFakeTestPartResultReporter(parts) {}
  ScopedFakeTestPartResultReporter(const ScopedFakeTestPartResultReporter &) = delete;

  __GPUC_TEST_COLD ~ScopedFakeTestPartResultReporter() {
    __gpuc_test_restore(results_, fatal_failures_);
    internal::Answer answer = internal::Ask(__GPUC_INTERCEPTED);
    for (long count = answer.Number(); count--;) parts_->Append(TestPartResult(answer));
  }

 private:
  TestPartResultArray *parts_;
  unsigned results_ = __gpuc_test_results(), fatal_failures_ = __gpuc_test_fatal_failures();
};

namespace internal {

__GPUC_TEST_COLD inline AssertionResult HasOneFailure(const TestPartResultArray &parts, bool is_fatal, const std::string &text) {
  const TestPartResult *only = parts.size() == 1 ? &parts.GetTestPartResult(0) : nullptr;
  const bool has_type = only && (is_fatal ? only->fatally_failed() : only->nonfatally_failed());
  if (has_type && __builtin_strstr(only->message(), text.c_str())) return AssertionSuccess();
  AssertionResult failure = AssertionFailure() << "Expected: 1 " << (is_fatal ? "fatal" : "non-fatal") << " failure";
  if (has_type) failure << " containing \"" << text << '"';
  failure << "\n  Actual:";
  if (!only) failure << " " << parts.size() << " failures";
  for (int index = 0; index < parts.size(); index++) failure << "\n" << parts.GetTestPartResult(index).Describe();
  return failure;
}

}  // namespace internal
}  // namespace testing

#define GTEST_ONE_FAILURE_(is_fatal, text, ...)                                                        \
  do {                                                                                                 \
    ::testing::TestPartResultArray gtest_parts;                                                        \
    {                                                                                                  \
      const ::testing::ScopedFakeTestPartResultReporter gtest_reporter(&gtest_parts);                  \
      [&] { __VA_ARGS__; }();                                                                          \
    }                                                                                                  \
    GTEST_PRED_FORMAT_(GTEST_EXPECT_, ::testing::internal::HasOneFailure(gtest_parts, is_fatal, text)); \
  } while (false)

#define EXPECT_FATAL_FAILURE(statement, text) GTEST_ONE_FAILURE_(true, text, statement)
#define EXPECT_NONFATAL_FAILURE(statement, text) GTEST_ONE_FAILURE_(false, text, statement)
#define EXPECT_FATAL_FAILURE_ON_ALL_THREADS EXPECT_FATAL_FAILURE
#define EXPECT_NONFATAL_FAILURE_ON_ALL_THREADS EXPECT_NONFATAL_FAILURE

#endif
