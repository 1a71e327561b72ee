// The functions of GoogleTest's that belong to no larger family.
#ifndef _GPUC_GTEST_HELPERS_H
#define _GPUC_GTEST_HELPERS_H

#include <gtest/internal/question.h>
#include <gtest/internal/test.h>

namespace testing {

namespace internal {

// A stream is captured for the whole image, so one thread does this.
inline void Capture(int stream) {
  if (!AskAfterOutput(__GPUC_CAPTURE, stream).Number())
    __gpuc_fatal("the stream is being captured already; call CaptureStdout or CaptureStderr on one thread");
}

inline std::string GetCaptured(int stream) {
  Answer answer = AskAfterOutput(__GPUC_CAPTURED, stream);
  if (!answer.Number()) __gpuc_fatal("the stream is not being captured; call CaptureStdout or CaptureStderr first");
  return answer.Text();
}

inline void CaptureStdout() { Capture(1); }
inline void CaptureStderr() { Capture(2); }
inline std::string GetCapturedStdout() { return GetCaptured(1); }
inline std::string GetCapturedStderr() { return GetCaptured(2); }

inline std::string FolderFrom(std::initializer_list<const char *> variables, const char *otherwise) {
  for (const char *variable : variables) {
    const char *value = getenv(variable);
    if (value && *value) return value + std::string(value[__builtin_strlen(value) - 1] == '/' ? "" : "/");
  }
  return otherwise;
}

inline AssertionResult CheckSubstring(bool wanted, const char *part_text, const char *whole_text, const std::string &part,
                                      const std::string &whole) {
  if ((whole.find(part) != whole.npos) == wanted) return AssertionSuccess();
  return AssertionFailure() << "Value of: " << part_text << "\n  Actual: \"" << part << "\"\nExpected: "
                            << (wanted ? "" : "not ") << "a substring of " << whole_text << "\nWhich is: \"" << whole << '"';
}

template <class Real> AssertionResult CheckAtMost(const char *a_text, const char *b_text, Real a, Real b) {
  if (a < b || Ulps(a, b) <= 4) return AssertionSuccess();
  return AssertionFailure() << "Expected: (" << a_text << ") <= (" << b_text << ")\n  Actual: " << Message::Showing(a)
                            << " vs " << Message::Showing(b);
}

}  // namespace internal

inline std::string TempDir() { return internal::FolderFrom({"TEST_TMPDIR", "TMPDIR"}, "/tmp/"); }
inline std::string SrcDir() { return internal::FolderFrom({"TEST_SRCDIR"}, "./"); }

template <class Value> void RecordProperty(const std::string &key, const Value &value) { Test::RecordProperty(key, value); }

inline AssertionResult FloatLE(const char *a_text, const char *b_text, float a, float b) {
  return internal::CheckAtMost(a_text, b_text, a, b);
}
inline AssertionResult DoubleLE(const char *a_text, const char *b_text, double a, double b) {
  return internal::CheckAtMost(a_text, b_text, a, b);
}

inline AssertionResult IsSubstring(const char *part_text, const char *whole_text, const std::string &part,
                                   const std::string &whole) {
  return internal::CheckSubstring(true, part_text, whole_text, part, whole);
}
inline AssertionResult IsNotSubstring(const char *part_text, const char *whole_text, const std::string &part,
                                      const std::string &whole) {
  return internal::CheckSubstring(false, part_text, whole_text, part, whole);
}

// Declares a test at run time, before RUN_ALL_TESTS. Each of its threads calls the factory. It
// returns no `TestInfo`, since those exist only once the tests run.
template <class Factory>
void RegisterTest(const char *suite, const char *name, const char *type_param, const char *value_param, const char *file,
                  int line, Factory factory) {
  using Fixture = std::remove_pointer_t<decltype(factory())>;
  const Message heading = Message(suite) << __GPUC_AND << name << __GPUC_AND << (type_param ? type_param : "")
                                         << __GPUC_AND << (value_param ? value_param : "");
  auto *kept = new Factory(std::move(factory));
  internal::SuiteHooks<Fixture>::Open({__GPUC_TEST, unsigned(line), file, heading.c_str()}, [](void *make) {
    Test *test = (*static_cast<Factory *>(make))();
    internal::Lifecycle::Live(*test);
    delete test;
  });
  __gpuc_test_number(reinterpret_cast<unsigned long>(kept));
  __gpuc_test_close();
  internal::DeleteAtEnd(kept);
}

}  // namespace testing

#endif
