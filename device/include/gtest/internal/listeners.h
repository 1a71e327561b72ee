// Listeners. Each event is a launch of one thread for each of them.
#ifndef _GPUC_GTEST_LISTENERS_H
#define _GPUC_GTEST_LISTENERS_H

#include <gtest/internal/test_info.h>

// The events that every listener must define, and those that GoogleTest has added since.
#define GTEST_FIRST_EVENTS_(EACH)                      \
  EACH(OnTestProgramStart(const UnitTest &))           \
  EACH(OnTestIterationStart(const UnitTest &, int))    \
  EACH(OnEnvironmentsSetUpStart(const UnitTest &))     \
  EACH(OnEnvironmentsSetUpEnd(const UnitTest &))       \
  EACH(OnTestStart(const TestInfo &))                  \
  EACH(OnTestPartResult(const TestPartResult &))       \
  EACH(OnTestEnd(const TestInfo &))                    \
  EACH(OnEnvironmentsTearDownStart(const UnitTest &))  \
  EACH(OnEnvironmentsTearDownEnd(const UnitTest &))    \
  EACH(OnTestIterationEnd(const UnitTest &, int))      \
  EACH(OnTestProgramEnd(const UnitTest &))
#define GTEST_LATER_EVENTS_(EACH)           \
  EACH(OnTestSuiteStart(const TestSuite &)) \
  EACH(OnTestCaseStart(const TestCase &))   \
  EACH(OnTestDisabled(const TestInfo &))    \
  EACH(OnTestSuiteEnd(const TestSuite &))   \
  EACH(OnTestCaseEnd(const TestCase &))
#define GTEST_REQUIRE_(event) virtual void event = 0;
#define GTEST_ALLOW_(event) virtual void event {}
#define GTEST_IGNORE_(event) void event override {}
#define GTEST_PRINT_(event) void event override { Print(); }

namespace testing {

class TestEventListener {
 public:
  virtual ~TestEventListener() = default;
  GTEST_FIRST_EVENTS_(GTEST_REQUIRE_)
  GTEST_LATER_EVENTS_(GTEST_ALLOW_)
};

class EmptyTestEventListener : public TestEventListener {
 public:
  GTEST_FIRST_EVENTS_(GTEST_IGNORE_)
};

namespace internal {

// Has the runner print its own lines for the current event, once.
class DefaultPrinter final : public TestEventListener {
 public:
  GTEST_FIRST_EVENTS_(GTEST_PRINT_)
  GTEST_LATER_EVENTS_(GTEST_PRINT_)

 private:
  __attribute__((__noinline__)) static void Print() { AskAfterOutput(__GPUC_PRINT_EVENT).Number(); }
};

}  // namespace internal

class TestEventListeners {
 public:
  TestEventListeners() : printer_(new internal::DefaultPrinter), all_{printer_} {}
  TestEventListeners(const TestEventListeners &) = delete;
  ~TestEventListeners() {
    for (TestEventListener *listener : all_) delete listener;
  }

  // Takes ownership, which `Release` gives back.
  void Append(TestEventListener *listener) { all_.push_back(listener); }
  TestEventListener *Release(TestEventListener *listener) {
    if (listener == printer_) printer_ = nullptr;
    for (auto at = all_.begin(); at != all_.end(); ++at)
      if (*at == listener) return all_.erase(at), listener;
    return nullptr;
  }

  TestEventListener *default_result_printer() const { return printer_; }
  // The runner writes the reports.
  TestEventListener *default_xml_generator() const { return nullptr; }

 private:
  friend class UnitTest;

  TestEventListener *printer_;
  std::vector<TestEventListener *> all_;
};

}  // namespace testing

#undef GTEST_FIRST_EVENTS_
#undef GTEST_LATER_EVENTS_
#undef GTEST_REQUIRE_
#undef GTEST_ALLOW_
#undef GTEST_IGNORE_
#undef GTEST_PRINT_

#endif
