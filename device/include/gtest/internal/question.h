// Asks the runner something, and waits for its answer. rpc-proto/test_abi describes each question.
#ifndef _GPUC_GTEST_QUESTION_H
#define _GPUC_GTEST_QUESTION_H

#include <gpuc/host_call.h>
#include <gtest/internal/note.h>
#include <stdio.h>
#include <string>

namespace testing {
namespace internal {

// Reads the answer to the thread's last question.
class Answer {
 public:
  __attribute__((__noinline__)) long Number() {
    if (next_ == kWords) {
      if (gpuc_host_call(__GPUC_ANSWER_CALL, words_, sizeof words_) != 0)
        __gpuc_fatal("this part of GoogleTest needs gpu-loader's test runner");
      next_ = 0;
    }
    return words_[next_++];
  }

  __attribute__((__noinline__)) std::string Text() {
    std::string text(Number(), '\0');
    unsigned long word = 0;
    for (unsigned long at = 0; at < text.size(); at++, word >>= 8) {
      if (at % 8 == 0) word = Number();
      text[at] = char(word);
    }
    return text;
  }

 private:
  // As many as a host call carries in one round trip.
  static constexpr int kWords = 8;
  long words_[kWords] = {};
  int next_ = kWords;
};

inline void PutArgument(long number) { __gpuc_test_number(number); }
inline void PutArgument(const std::string &text) { Stream(__GPUC_OPERAND).write(text.data(), text.size()); }

template <class... T> Answer Ask(__gpuc_test_question question, const T &...arguments) {
  __gpuc_test_open(__GPUC_QUESTION, "", question, "");
  (internal::PutArgument(arguments), ...);
  __gpuc_test_close();
  return {};
}

// For a question that concerns what the thread has printed, or that has the runner print.
template <class... T> Answer AskAfterOutput(__gpuc_test_question question, const T &...arguments) {
  fflush(stdout);
  return internal::Ask(question, arguments...);
}

// Sends an item that has nothing but its kind.
inline void Tell(__gpuc_test_kind kind) { __gpuc_test_declare(kind, "", 0, "", nullptr); }

}  // namespace internal
}  // namespace testing

#endif
