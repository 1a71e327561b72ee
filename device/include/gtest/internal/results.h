// The results that listeners and `UnitTest` show.
#ifndef _GPUC_GTEST_RESULTS_H
#define _GPUC_GTEST_RESULTS_H

#include <gtest/internal/question.h>
#include <vector>

namespace testing {

class UnitTest;
using TimeInMillis = long;

namespace internal {

// "file:line", for which either may be unknown.
inline std::string FormatCompilerIndependentFileLocation(const char *file, int line) {
  const std::string name = file ? file : "unknown file";
  return line < 0 ? name : name + ":" + std::to_string(line);
}
inline std::string FormatFileLocation(const char *file, int line) {
  return FormatCompilerIndependentFileLocation(file, line) + ":";
}

inline const char *NullIfEmpty(const std::string &text) { return text.empty() ? nullptr : text.c_str(); }

// The runner has ended, and `main` has not looked at a result since. It may then choose the exit status.
template <class = void> bool has_unread_results = false;

}  // namespace internal

class TestPartResult {
 public:
  enum Type { kSuccess, kNonFatalFailure, kFatalFailure, kSkip };

  TestPartResult(Type type, const char *file, int line, const char *message)
      : type_(type), file_(file ? file : ""), line_(line), message_(message) {}
  explicit TestPartResult(internal::Answer &answer)
      : type_(TypeOf(answer.Number())), file_(answer.Text()), line_(int(answer.Number())), message_(answer.Text()) {}

  Type type() const { return type_; }
  const char *file_name() const { return internal::NullIfEmpty(file_); }
  int line_number() const { return line_; }
  const char *message() const { return message_.c_str(); }
  const char *summary() const { return message(); }

  bool passed() const { return type_ == kSuccess; }
  bool skipped() const { return type_ == kSkip; }
  bool nonfatally_failed() const { return type_ == kNonFatalFailure; }
  bool fatally_failed() const { return type_ == kFatalFailure; }
  bool failed() const { return nonfatally_failed() || fatally_failed(); }

  std::string Describe() const {
    const char *const words[] = {"Success", "Non-fatal failure", "Fatal failure", "Skipped"};
    return internal::FormatFileLocation(file_name(), line_) + " " + words[type_] + ":\n" + message_ + "\n";
  }
  template <class Traits>
  friend std::basic_ostream<char, Traits> &operator<<(std::basic_ostream<char, Traits> &out, const TestPartResult &part) {
    return out << part.Describe();
  }

 private:
  static Type TypeOf(long kind) {
    if (kind == __GPUC_SUCCESS) return kSuccess;
    if (kind == __GPUC_SKIP) return kSkip;
    return kind == __GPUC_FAILURE ? kNonFatalFailure : kFatalFailure;
  }

  Type type_;
  std::string file_;
  int line_;
  std::string message_;
};

class TestPartResultArray {
 public:
  void Append(const TestPartResult &part) { parts_.push_back(part); }
  const TestPartResult &GetTestPartResult(int index) const { return parts_.at(index); }
  int size() const { return int(parts_.size()); }

 private:
  std::vector<TestPartResult> parts_;
};

class TestProperty {
 public:
  explicit TestProperty(internal::Answer &answer) : key_(answer.Text()), value_(answer.Text()) {}
  const char *key() const { return key_.c_str(); }
  const char *value() const { return value_.c_str(); }

 private:
  std::string key_, value_;
};

// While its test runs it has no parts yet, and its verdict is that of the calling thread.
class TestResult {
 public:
  int total_part_count() const { return int(parts().size()); }
  int test_property_count() const { return int(properties_.size()); }
  const TestPartResult &GetTestPartResult(int index) const { return parts().at(index); }
  const TestProperty &GetTestProperty(int index) const { return properties_.at(index); }

  bool HasFatalFailure() const { return Has(TestPartResult::kFatalFailure, __GPUC_FATAL_FAILURE); }
  bool HasNonfatalFailure() const { return Has(TestPartResult::kNonFatalFailure, __GPUC_FAILURE); }
  bool Failed() const { return HasFatalFailure() || HasNonfatalFailure(); }
  bool Skipped() const { return !Failed() && Has(TestPartResult::kSkip, __GPUC_SKIP); }
  bool Passed() const { return !Failed() && !Skipped(); }

  TimeInMillis start_timestamp() const { return start_; }
  TimeInMillis elapsed_time() const { return elapsed_; }

 private:
  friend class UnitTest;

  const std::vector<TestPartResult> &parts() const {
    if (internal::has_unread_results<>) {
      internal::has_unread_results<> = false;
      internal::Tell(__GPUC_RESULTS_READ);
    }
    return parts_;
  }

  __attribute__((__noinline__)) bool Has(TestPartResult::Type type, __gpuc_test_kind kind) const {
    for (const TestPartResult &part : parts())
      if (part.type() == type) return true;
    return is_current_ && __gpuc_test_results() >> kind & 1;
  }

  std::vector<TestPartResult> parts_;
  std::vector<TestProperty> properties_;
  TimeInMillis start_ = 0, elapsed_ = 0;
  bool is_current_ = false;
};

}  // namespace testing

#endif
