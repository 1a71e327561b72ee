// A mock method, apart from its types. It ends <gmock/gmock-spec-builders.h>.
#ifndef _GPUC_GMOCK_METHODS_H
#define _GPUC_GMOCK_METHODS_H

#include <gmock/runtime/expectations.h>
#include <gmock/runtime/registry.h>

namespace testing {
namespace internal {

inline UntypedFunctionMockerBase::UntypedFunctionMockerBase() : mock_obj_(nullptr), name_("") {}
inline UntypedFunctionMockerBase::~UntypedFunctionMockerBase() {}

// Each call sets these, and threads that share a mock store the same values.
inline void UntypedFunctionMockerBase::SetOwnerAndName(const void *object, const char *name) {
  __scoped_atomic_store_n(&mock_obj_, object, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  __scoped_atomic_store_n(&name_, name, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

inline const void *UntypedFunctionMockerBase::MockObject() const {
  return __scoped_atomic_load_n(&mock_obj_, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

inline const char *UntypedFunctionMockerBase::Name() const {
  return __scoped_atomic_load_n(&name_, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

inline void UntypedFunctionMockerBase::RegisterOwner(const void *object) {
  mock_obj_ = object;
  Mock::Register(object, this);
}

// It is nearly always the last.
GMOCK_LIBRARY_ Expectation UntypedFunctionMockerBase::GetHandleOf(ExpectationBase *wanted) {
  const auto is_wanted = [&](const auto &each) { return each.get() == wanted; };
  const auto found = std::find_if(untyped_expectations_.rbegin(), untyped_expectations_.rend(), is_wanted);
  GTEST_CHECK_(found != untyped_expectations_.rend()) << "The expectation has been cleared.";
  return Expectation(*found);
}

GMOCK_LIBRARY_ bool UntypedFunctionMockerBase::VerifyAndClearExpectationsLocked() {
  // An action may own this very mock, so the list is empty before any of them is destroyed.
  const UntypedExpectations expectations = std::exchange(untyped_expectations_, {});
  bool are_met = true;
  for (const auto &each : expectations) {
    if (each->IsSatisfied()) continue;
    are_met = false;
    // A call too many has been reported already.
    if (each->IsSaturated()) continue;
    std::ostringstream text;
    text << "Actual function ";
    if (!each->description_.empty()) text << '"' << each->description_ << "\" ";
    text << "call count doesn't match " << each->source_text_ << "...\n";
    each->MaybeDescribeExtraMatcherTo(&text);
    each->DescribeCallCountTo(&text);
    Expect(false, each->file_, each->line_, text.str());
  }
  return are_met;
}

// gMock's header calls this in place of `UntypedFindMatchingExpectation`, which counts the call. A
// sequence joins the expectations of several mocks, so all that one thread has made have one lock.
GMOCK_LIBRARY_ const ExpectationBase *FindExpectationUnderLock(UntypedFunctionMockerBase &method, const ExpectationBase &first,
                                                               const void *arguments, const void **action,
                                                               bool *is_excessive, std::ostream *what, std::ostream *why) {
  struct Access : ExpectationBase {
    static unsigned long MakerOf(const ExpectationBase &it) { return (it.*&Access::mutex_).maker; }
  };
  static Lock locks[kLocks];
  const ExpectationBase *found = nullptr;
  locks[Access::MakerOf(first) % kLocks].Hold(
      [&] { found = method.UntypedFindMatchingExpectation(arguments, action, is_excessive, what, why); });
  return found;
}

GMOCK_LIBRARY_ void LogWithLocation(LogSeverity severity, const char *file, int line, const std::string &message) {
  if (LogIsVisible(severity)) Log(severity, Message(FormatFileLocation(file, line)) << " " << message << "\n", 0);
}

GMOCK_LIBRARY_ void ReportUninterestingCall(CallReaction reaction, const std::string &message) {
  const int frames_to_skip = LogIsVisible(kInfo) ? 0 : -1;
  if (reaction == kFail)
    Expect(false, nullptr, -1, message);
  else if (reaction == kAllow)
    Log(kInfo, message, frames_to_skip);
  else
    Log(kWarning, message + "\nNOTE: This is no failure. A NiceMock allows such calls silently, and a StrictMock forbids them.\n",
        frames_to_skip);
}

}  // namespace internal
}  // namespace testing

#endif
