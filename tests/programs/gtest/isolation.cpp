// Each way to die fails one test, with its output, and the rest still run.
// build: -g
// run: --timeout 1.5 -- --gtest_print_time=0
// varies: the summary names the device
// status: 1
// stdout-has: about to trap
// stdout-has: exit(0) was called
// stdout-has: timed out after 1.5 s
// stdout-has: [  PASSED  ] 5 tests.
// stdout-has: [  FAILED  ] 4 tests, listed below:
// stdout-has: [  FAILED  ] Isolation.Traps
// stdout-has: [  FAILED  ] Isolation.StoresToNull
// stdout-has: [  FAILED  ] Isolation.NeverEnds
// stdout-has: [  FAILED  ] Isolation.Exits
#include <gtest/gtest.h>

// After a crash, the constructors, the environments and the suite's set-up must all run again.
static int *const constructed = new int(1);
static int from_environment, from_suite;

struct Surroundings : testing::Environment {
  void SetUp() override { from_environment += 2; }
};
static const auto *const surroundings = testing::AddGlobalTestEnvironment(new Surroundings);

struct Isolation : testing::Test {
  static void SetUpTestSuite() { from_suite += 4; }
  void SetUp() override { ASSERT_EQ(*constructed + from_environment + from_suite, 7); }
};

int *volatile nowhere;
volatile unsigned rounds;

TEST_F(Isolation, First) {}
TEST_F(Isolation, Traps) {
  std::puts("about to trap");
  std::fflush(stdout);
  __builtin_trap();
}
TEST_F(Isolation, Second) {}
TEST_F(Isolation, StoresToNull) { *nowhere = 1; }
TEST_F(Isolation, Third) {}
TEST_F(Isolation, NeverEnds) {
  for (;;) rounds = rounds + 1;
}
TEST_F(Isolation, Fourth) {}
TEST_F(Isolation, Exits) { std::exit(0); }
TEST_F(Isolation, Fifth) {}
