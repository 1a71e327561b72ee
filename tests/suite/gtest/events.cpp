// Listeners, UnitTest, death tests, and the generators of tests. The last argument is a seed.
#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

using namespace testing;

static unsigned seed;
static int Random(unsigned salt, int bound) { return int(((seed * 31 + salt) * 2654435761u >> 16) % bound); }

struct Tracer : EmptyTestEventListener {
  const char *name;
  explicit Tracer(const char *own_name) : name(own_name) {}

  void Show(const char *event, const UnitTest &all) {
    printf("%s %s: suites %d %d %d %d, tests %d %d %d %d %d %d, passed %d\n", name, event, all.total_test_suite_count(),
           all.test_suite_to_run_count(), all.successful_test_suite_count(), all.failed_test_suite_count(),
           all.total_test_count(), all.test_to_run_count(), all.successful_test_count(), all.failed_test_count(),
           all.skipped_test_count(), all.reportable_disabled_test_count(), all.Passed());
  }
  void Show(const char *event, const TestSuite &suite) {
    printf("%s %s %s: %s first, %d of %d\n", name, event, suite.name(), suite.GetTestInfo(0)->name(),
           suite.failed_test_count(), suite.test_to_run_count());
  }
  void Show(const char *event, const TestInfo &test) {
    const TestResult &result = *test.result();
    printf("%s %s %s.%s (%s, %s) at %d: %d parts, %d %d\n", name, event, test.test_suite_name(), test.name(),
           test.type_param() ? test.type_param() : "-", test.value_param() ? test.value_param() : "-", test.line(),
           result.total_part_count(), result.Failed(), result.Skipped());
    for (int index = 0; index < result.test_property_count(); index++)
      printf("%s=%s\n", result.GetTestProperty(index).key(), result.GetTestProperty(index).value());
  }

#define SHOW(Event, Type) \
  void Event(const Type &it) override { Show(#Event, it); }
  SHOW(OnTestProgramStart, UnitTest)
  SHOW(OnEnvironmentsSetUpStart, UnitTest)
  SHOW(OnEnvironmentsSetUpEnd, UnitTest)
  SHOW(OnTestSuiteStart, TestSuite)
  SHOW(OnTestStart, TestInfo)
  SHOW(OnTestDisabled, TestInfo)
  SHOW(OnTestSuiteEnd, TestSuite)
  SHOW(OnEnvironmentsTearDownStart, UnitTest)
  SHOW(OnEnvironmentsTearDownEnd, UnitTest)
  SHOW(OnTestProgramEnd, UnitTest)
  void OnTestIterationStart(const UnitTest &, int iteration) override { printf("%s starts %d\n", name, iteration); }
  void OnTestIterationEnd(const UnitTest &all, int) override { Show("OnTestIterationEnd", all); }
  void OnTestPartResult(const TestPartResult &part) override {
    printf("%s part %d at %s:%d\n%s", name, part.type(), part.file_name(), part.line_number(), part.summary());
  }
  void OnTestEnd(const TestInfo &test) override {
    Show("OnTestEnd", test);
    if (*name == 'b') EXPECT_STRNE(test.name(), "Disliked");
  }
};

struct Plain : Test {
  static void SetUpTestSuite() { printf("setting up %s\n", UnitTest::GetInstance()->current_test_suite()->name()); }
  void TearDown() override {
    const TestInfo &test = *UnitTest::GetInstance()->current_test_info();
    RecordProperty(test.name(), test.result()->Failed() ? "failed" : "fine");
  }
};
TEST_F(Plain, Disliked) { SUCCEED() << "so far" << std::endl << 1.5; }
TEST_F(Plain, DISABLED_Never) {}
TEST_F(Plain, Varies) {
  EXPECT_EQ(Random(1, 2), 0);
  if (Random(2, 2)) GTEST_SKIP() << "by chance";
}
TEST_F(Plain, Intercepts) {
  EXPECT_NONFATAL_FAILURE(EXPECT_LT(Random(3, 3), 1) << "found", "found");
  EXPECT_FATAL_FAILURE(FAIL() << "this", "that");
  EXPECT_FATAL_FAILURE(ASSERT_TRUE(false), "Actual: false");
  RecordProperty("fatal", HasFatalFailure());
}
TEST_F(Plain, Captures) {
  internal::CaptureStdout();
  printf("kept %d", Random(4, 100));
  RecordProperty("text", internal::GetCapturedStdout());
  RecordProperty("repeat", GTEST_FLAG_GET(repeat));
}

using Triple = std::tuple<std::string, int, bool>;
struct Combined : TestWithParam<Triple> {};
TEST_P(Combined, Differs) { EXPECT_NE(std::get<1>(GetParam()), Random(5, 3)); }
INSTANTIATE_TEST_SUITE_P(All, Combined, Combine(Values("a", "b"), Range(0, 2), Bool()));

template <class T> struct Sized : Test {};
TYPED_TEST_SUITE_P(Sized);
TYPED_TEST_P(Sized, IsSmall) { EXPECT_LE(sizeof(TypeParam), 1ul << Random(6, 4)); }
TYPED_TEST_P(Sized, IsSigned) { EXPECT_LT(TypeParam(-1), TypeParam(0)); }
REGISTER_TYPED_TEST_SUITE_P(Sized, IsSigned, IsSmall);
using Numbers = Types<int, unsigned char>;
INSTANTIATE_TYPED_TEST_SUITE_P(Some, Sized, Numbers);
INSTANTIATE_TYPED_TEST_SUITE_P(One, Sized, double);

static int effects;
static void End(int how) {
  fprintf(stderr, "ending\nin way %d", how);
  effects++;
  if (how == 0) abort();
  if (how < 3) exit(how - 1);
}

TEST(EndsDeathTest, AtRandom) {
  const char *const patterns[] = {"", "way [01]$", "^in"};
  for (unsigned round = 10; round < 14; round++) {
    const int how = Random(round, 4), check = Random(round * 7, 3);
    const char *pattern = patterns[Random(round * 11, 3)];
    if (check == 0) EXPECT_DEATH(End(how), pattern) << "in round " << round;
    if (check == 1) EXPECT_EXIT(End(how), ExitedWithCode(0), pattern);
    if (check == 2) EXPECT_EXIT(End(how), KilledBySignal(SIGABRT), pattern);
  }
  EXPECT_EQ(effects, 0);
}
TEST(EndsDeathTest, InOtherWays) {
  EXPECT_DEATH(assert(effects == 1), "Assertion `effects == 1' failed");
  EXPECT_DEATH(End(0), Eq(std::string("ending")));
  EXPECT_DEATH(return, "");
  ASSERT_DEATH(End(3), "");
  ADD_FAILURE() << "after an assertion";
}

template <class Body> static void Declare(const char *suite, const char *name, const char *value, Body body) {
  struct Case : Test {
    Body body;
    explicit Case(Body own) : body(own) {}
    void TestBody() override { body(); }
  };
  RegisterTest(suite, name, nullptr, value, __FILE__, __LINE__, [=]() -> Test * { return new Case(body); });
}

// These are of what no host has. They are declared on request, so that both builds list the same tests.
static void DeclareGpuTests() {
#ifdef __GPUC__
  void (*const bodies[])() = {
      [] { EXPECT_DEATH(End(internal::ThreadIndex() == 2 ? 3 : 0), "way 0"); },
      [] { EXPECT_EXIT(*(volatile int *)(size_t)effects = 1, KilledBySignal(SIGSEGV), ""); },
      [] { EXPECT_DEATH(__builtin_trap(), "quoted"); },
      [] { __builtin_trap(); },
      [] { effects = 1; },
      [] {
        if (effects) EXPECT_DEATH(abort(), "");
      },
      [] { EXPECT_THROW(effects++, int); }};
  int index = 0;
  for (const char *name : {"OneThreadLives", "Faults", "Quotes", "Crashes", "DependsOnThis", "Depends", "CannotCatch"})
    Declare("Gpu", name, nullptr, bodies[index++]);
#endif
}

int main(int argc, char **argv) {
  GTEST_FLAG_SET(death_test_style, "fast");
  GTEST_FLAG_SET(repeat, 2);
  seed = atoi(argv[argc - 1]);
  Declare("Late", "Registered", "7", [] { ADD_FAILURE() << seed; });
  if (getenv("ON_A_GPU")) DeclareGpuTests();
  InitGoogleTest(&argc, argv);
  GTEST_FLAG_SET(print_time, false);
  TestEventListeners &listeners = UnitTest::GetInstance()->listeners();
  listeners.Append(new Tracer("a"));
  listeners.Append(listeners.Release(listeners.default_result_printer()));
  listeners.Append(new Tracer("b"));
  return RUN_ALL_TESTS();
}
