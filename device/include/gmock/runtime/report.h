// gMock's flags, failures and warnings. It ends <gmock/internal/gmock-internal-utils.h>.
#ifndef _GPUC_GMOCK_REPORT_H
#define _GPUC_GMOCK_REPORT_H

// gMock's library is not built into its callers, and a copy in each would multiply an image's size.
#define GMOCK_LIBRARY_ __attribute__((__noinline__, __minsize__)) inline

namespace testing {

// These are weak, because for AMD clang makes invalid IR of an inline variable that has a constructor.
#define GMOCK_READ_FLAG_(Type, name, initial) \
  [[gnu::weak, clang::no_destroy]] Type FLAGS_gmock_##name = internal::Flag<Type>{"gmock_" #name, initial}.Get()
GMOCK_READ_FLAG_(bool, catch_leaked_mocks, "1");
GMOCK_READ_FLAG_(int, default_mock_behavior, "1");
GMOCK_READ_FLAG_(std::string, verbose, internal::kWarningVerbosity);
#undef GMOCK_READ_FLAG_

inline void InitGoogleMock(int *argc, char **argv) { InitGoogleTest(argc, argv); }
inline void InitGoogleMock() { InitGoogleTest(); }

namespace internal {

struct FailureReporter final : FailureReporterInterface {
  __GPUC_TEST_COLD void ReportFailure(FailureType type, const char *file, int line, const std::string &message) override {
    // The runner merges failures by place and heading, and a bad call has no place but its function.
    Message heading("PRED_FORMAT" __GPUC_AND);
    if (const char *call = file ? nullptr : __builtin_strstr(message.c_str(), "Function call: "))
      for (; *call && *call != '('; call++) heading << *call;
    __gpuc_test_open(type == kFatal ? __GPUC_FATAL_FAILURE : __GPUC_FAILURE, file ? file : "", line, heading.c_str());
    PutArgument(message);
    __gpuc_test_close();
    // The caller has nothing to return.
    if (type == kFatal) abort();
  }
};

inline FailureReporterInterface *GetFailureReporter() {
  [[clang::no_destroy]] static FailureReporter reporter;
  return &reporter;
}

GMOCK_LIBRARY_ bool LogIsVisible(LogSeverity severity) {
  return severity == kWarning ? FLAGS_gmock_verbose != kErrorVerbosity : FLAGS_gmock_verbose == kInfoVerbosity;
}

// One call prints all of it, so that threads do not mix their text. There are no stack traces to follow that heading.
GMOCK_LIBRARY_ void Log(LogSeverity severity, const std::string &message, int frames_to_skip) {
  if (!LogIsVisible(severity)) return;
  const bool ends_line = message.empty() || message.back() == '\n';
  printf("%s%s%s%s%s", severity == kWarning ? "\nGMOCK WARNING:" : "", message[0] == '\n' ? "" : "\n", message.c_str(),
         ends_line ? "" : "\n", frames_to_skip < 0 ? "" : "Stack trace:\n");
}

inline WithoutMatchers WithoutMatchers::Get() { return WithoutMatchers(); }

GMOCK_LIBRARY_ void IllegalDoDefault(const char *file, int line) {
  Assert(false, file, line, "DoDefault() cannot be part of another action, such as DoAll(); write the default action out.");
}

}  // namespace internal
}  // namespace testing

#endif
