// TEST, TEST_F, environments and main.
#ifndef _GPUC_GTEST_TEST_H
#define _GPUC_GTEST_TEST_H

#include <gtest/gtest_prod.h>
#include <gtest/internal/note.h>
#include <new>

namespace testing {

namespace internal {
struct Lifecycle;

// Has the runner delete it after the last test, so that a check of the heap finds no leak of ours.
template <class T> void DeleteAtEnd(T *object) {
  __gpuc_test_function *clean_up = [](void *it) { delete static_cast<T *>(it); };
  __gpuc_test_open(__GPUC_CLEAN_UP, "", 0, "");
  __gpuc_test_number(reinterpret_cast<unsigned long>(clean_up));
  __gpuc_test_number(reinterpret_cast<unsigned long>(object));
  __gpuc_test_close();
}
}  // namespace internal

// Each thread of the grid has its own.
class Test {
 public:
  virtual ~Test() = default;
  Test(const Test &) = delete;

  static void SetUpTestSuite() {}
  static void TearDownTestSuite() {}
  static void SetUpTestCase() {}
  static void TearDownTestCase() {}

  // These refer to the calling thread.
  static bool HasFatalFailure() { return __gpuc_test_results() & 1 << __GPUC_FATAL_FAILURE; }
  static bool HasNonfatalFailure() { return __gpuc_test_results() & 1 << __GPUC_FAILURE; }
  static bool HasFailure() { return HasFatalFailure() || HasNonfatalFailure(); }
  static bool IsSkipped() { return __gpuc_test_results() == 1 << __GPUC_SKIP; }

  template <class Key, class Value> static void RecordProperty(const Key &key, const Value &value) {
    __gpuc_test_open(__GPUC_PROPERTY, "", 0, "");
    internal::Stream first(__GPUC_OPERAND), second(__GPUC_OPERAND);
    internal::Write(first, key);
    internal::Write(second << "", value);
    __gpuc_test_close();
  }

 protected:
  Test() = default;
  virtual void SetUp() {}
  virtual void TearDown() {}

 private:
  friend struct internal::Lifecycle;
  virtual void TestBody() = 0;
};

// Set up on one thread before the first test, and torn down after the last.
class Environment {
 public:
  virtual ~Environment() = default;
  virtual void SetUp() {}
  virtual void TearDown() {}
};

// Takes ownership.
inline Environment *AddGlobalTestEnvironment(Environment *environment) {
  __gpuc_test_function *set_up = [](void *it) { static_cast<Environment *>(it)->SetUp(); };
  __gpuc_test_function *tear_down = [](void *it) { static_cast<Environment *>(it)->TearDown(); };
  __gpuc_test_open(__GPUC_ENVIRONMENT, "", 0, "");
  __gpuc_test_number(reinterpret_cast<unsigned long>(set_up));
  __gpuc_test_number(reinterpret_cast<unsigned long>(tear_down));
  __gpuc_test_number(reinterpret_cast<unsigned long>(environment));
  __gpuc_test_close();
  internal::DeleteAtEnd(environment);
  return environment;
}

// The loader has read the flags. This only takes them out of the program's way.
inline void InitGoogleTest() { internal::Program<>::is_initialised = true; }
inline void InitGoogleTest(int *argc, char **argv) {
  __gpuc_test_take_flags(argc, argv);
  InitGoogleTest();
}

namespace internal {

// A driver reserves the largest stack for every thread that the chip can hold.
constexpr unsigned long kLargestFixtureOnStack = 1024;

struct Lifecycle {
  static bool GoesOn() { return !(__gpuc_test_results() & (1 << __GPUC_FATAL_FAILURE | 1 << __GPUC_SKIP)); }

  GTEST_INLINE_ static void Live(Test &test) {
    if (!GoesOn()) return;
    test.SetUp();
    if (GoesOn()) test.TestBody();
    test.TearDown();
  }

  template <class T, class Fixture> static void Run(void *) {
    if constexpr (__is_same(Fixture, Test)) {
      T test;
      test.TestBody();
    } else if constexpr (sizeof(T) <= kLargestFixtureOnStack) {
      T test;
      Live(test);
    } else {
      T *test = new T;
      Live(*test);
      delete test;
    }
  }
};

// Derived from the fixture, whose pair may be protected.
template <class Fixture> struct SuiteHooks : Fixture {
  __GPUC_HOST_ENTRY static void SetUpSuite(void *) { Fixture::SetUpTestSuite(), Fixture::SetUpTestCase(); }
  __GPUC_HOST_ENTRY static void TearDownSuite(void *) { Fixture::TearDownTestSuite(), Fixture::TearDownTestCase(); }

  // A null function saves a launch.
  __GPUC_TEST_COLD static void Open(Site site, __gpuc_test_function *run) {
    constexpr bool sets_up = &Fixture::SetUpTestSuite != &Test::SetUpTestSuite ||  //
                             &Fixture::SetUpTestCase != &Test::SetUpTestCase;
    constexpr bool tears_down = &Fixture::TearDownTestSuite != &Test::TearDownTestSuite ||
                                &Fixture::TearDownTestCase != &Test::TearDownTestCase;
    site.Open();
    __gpuc_test_number(reinterpret_cast<unsigned long>(run));
    __gpuc_test_number(sets_up ? reinterpret_cast<unsigned long>(&SetUpSuite) : 0);
    __gpuc_test_number(tears_down ? reinterpret_cast<unsigned long>(&TearDownSuite) : 0);
  }
};

template <class T, class Fixture> GTEST_INLINE_ inline bool Declare(Site site) {
  __gpuc_test_function *run = &Lifecycle::Run<T, Fixture>;
  if constexpr (__is_same(Fixture, Test)) {
    __gpuc_test_declare(site.kind, site.file, site.line, site.heading, run);
  } else {
    SuiteHooks<Fixture>::Open(site, run);
    __gpuc_test_close();
  }
  return true;
}

}  // namespace internal
}  // namespace testing

#define GTEST_DECLARE_(kind, suite, name, Fixture)                                              \
  static_assert(sizeof #suite > 1 && sizeof #name > 1, "a test needs a suite and a name");      \
  class suite##_##name##_Test final : public Fixture {                                          \
    friend struct ::testing::internal::Lifecycle;                                               \
    void TestBody() override;                                                                   \
  };                                                                                            \
  __attribute__((__unused__)) static const bool gtest_##suite##_##name##_declared =             \
      ::testing::internal::Declare<suite##_##name##_Test, Fixture>(GTEST_SITE_(kind, #suite __GPUC_AND #name)); \
  void suite##_##name##_Test::TestBody()

#define GTEST_TEST(suite, name) GTEST_DECLARE_(__GPUC_TEST, suite, name, ::testing::Test)
#define TEST(suite, name) GTEST_TEST(suite, name)
#define TEST_F(Fixture, name) GTEST_DECLARE_(__GPUC_TEST, Fixture, name, Fixture)

GTEST_INLINE_ inline int RUN_ALL_TESTS() {
  __gpuc_test_pause();
  return __gpuc_test_verdict();
}

#endif
