// What gMock's headers expect of a platform.
#ifndef _GPUC_GTEST_PORT_H
#define _GPUC_GTEST_PORT_H

#if __cplusplus < 201703L
#error "gMock needs C++17; build with -std=c++17 or later"
#endif

#include <gpuintrin.h>
#include <gtest/internal/macros.h>
#include <gtest/internal/regex.h>
#include <gtest/internal/results.h>
#include <string_view>
#include <tuple>
#include <type_traits>

#define GTEST_API_
#define GTEST_DISABLE_MSC_WARNINGS_PUSH_(warnings)
#define GTEST_DISABLE_MSC_WARNINGS_POP_()
#define GTEST_EXCLUSIVE_LOCK_REQUIRED_(locks)
#define GTEST_LOCK_EXCLUDED_(locks)
#define GTEST_INTERNAL_DEPRECATE_AND_INLINE(message)
#define GTEST_INTENTIONAL_CONST_COND_PUSH_()
#define GTEST_INTENTIONAL_CONST_COND_POP_()
#define GTEST_FLAG_PREFIX_ "gtest_"
#define GTEST_ATTRIBUTE_UNUSED_ __attribute__((__unused__))
#define GTEST_CONCAT_TOKEN_ GTEST_UNIQUE_
#define GTEST_DECLARE_STATIC_MUTEX_(name) inline ::testing::internal::Mutex name{0}
#define GTEST_REMOVE_REFERENCE_AND_CONST_(T) typename std::remove_const<typename std::remove_reference<T>::type>::type
#define GTEST_SUPPRESS_UNREACHABLE_CODE_WARNING_BELOW_(statement) statement

#define GTEST_LOG_(severity) \
  ::testing::internal::LogEntry{#severity, __FILE__, __LINE__} = ::testing::Message()
#define GTEST_CHECK_(condition) GTEST_RUN_OR_(condition, ) GTEST_LOG_(FATAL) << "Condition " #condition " failed. "

namespace testing {

using std::get, std::make_tuple, std::tuple, std::tuple_element, std::tuple_size;

namespace internal {

using StringView = std::string_view;

struct LogEntry {
  const char *severity, *file;
  int line;

  __GPUC_TEST_COLD void operator=(const Message &message) const {
    fprintf(stderr, "\n[%7s] %s:%d: %s\n", severity, file, line, message.c_str());
    if (*severity == 'F') abort();
  }
};

inline unsigned long BlockIndex() {
  return (__gpu_block_id_z() * 1ul * __gpu_num_blocks_y() + __gpu_block_id_y()) * __gpu_num_blocks_x() + __gpu_block_id_x();
}

inline unsigned long ThreadIndex() {
  const unsigned long row = (BlockIndex() * __gpu_num_threads_z() + __gpu_thread_id_z()) * __gpu_num_threads_y();
  return (row + __gpu_thread_id_y()) * __gpu_num_threads_x() + __gpu_thread_id_x();
}

// Lanes in lockstep cannot take a lock in one call and free it in another, so this locks nothing.
// gmock/runtime/lock.h does the locking. It needs only to know which thread has made an expectation.
struct Mutex {
  unsigned long maker = ThreadIndex();

  void lock() {}
  void unlock() {}
  void AssertHeld() const {}
};

struct MutexLock {
  explicit MutexLock(Mutex &) {}
};

// gMock has one, so the value can belong to the type.
template <class T> class ThreadLocal {
 public:
  const T &get() const { return value_; }
  void set(const T &value) { value_ = value; }

 private:
  static inline thread_local T value_ = {};
};

}  // namespace internal
}  // namespace testing

#endif
