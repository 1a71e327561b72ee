// Tests in C: each macro passes once and fails once.
// build: -std=c99
// run: -- --gtest_print_time=0
// varies: the summary names the device
// status: 1
// stdout-has: [       OK ] C.Passes
// stdout-has: [       OK ] C.RunsOnItsGrid
// stdout-has: [  SKIPPED ] C.Skips
// stdout-has:     Which is: "left\n"
// stdout-has: Expected: (two) != (2), actual: 2 vs 2
// stdout-has: Expected: (two) < (-1L), actual: 2 vs -1
// stdout-has: Expected: (0.5f) >= (0.75f), actual: 0.5 vs 0.75
// stdout-has: Expected: (none) != (((void*)0)), actual: NULL vs NULL
// stdout-has: actual: 0.0999756 vs 2
// stdout-has: The difference between 1 and two is 1, which exceeds 0.5, where
// stdout-has: is 1 ulp, which exceeds 0, where
// stdout-has: [       OK ] C.StoppedAtTheAssertion
// stdout-has: [  FAILED  ] 6 tests, listed below:
#include <float.h>
#include <gpuc/test.h>
#include <stddef.h>

static int two = 2, *none, threads, reached;
static const char *left = "left\n";

TEST(C, Passes) {
  int calls = 0;
  EXPECT_EQ(++calls, 1);
  ASSERT_EQ(calls, 1);
  EXPECT_EQ(none, NULL);
  EXPECT_NE(&two, 0);
  EXPECT_LT(two, 2.5);
  EXPECT_LE(two, 2);
  EXPECT_GT(two, -1);
  EXPECT_GE(two, 2);
  EXPECT_TRUE(left);
  EXPECT_FALSE(none);
  EXPECT_STREQ(left, "left\n");
  EXPECT_STRNE(left, NULL);
  EXPECT_FLOAT_EQ(1 + 4 * FLT_EPSILON, 1);
  EXPECT_DOUBLE_EQ(0.1 + 0.2, 0.3);
  EXPECT_NEAR(1, two, 1);
  EXPECT_ULP(0.1 + 0.2, 0.3, 1);
  EXPECT_ULP((_Float16)two, 2.004, 2);
  EXPECT_ULP((__bf16)two, 2.03, 2);
  SUCCEED();
}

TEST_GRID(C, RunsOnItsGrid, 3, 50);
TEST(C, RunsOnItsGrid) { __atomic_fetch_add(&threads, 1, __ATOMIC_RELAXED); }
TEST_AFTER(C, RunsOnItsGrid) { EXPECT_EQ(threads, 150); }

TEST(C, Skips) {
  GTEST_SKIP();
  ADD_FAILURE();
}

TEST(C, ComparisonsFail) {
  EXPECT_NE(two, 2);
  EXPECT_LT(two, -1L);
  EXPECT_GE(0.5f, 0.75f);
  EXPECT_NE(none, NULL);
  EXPECT_GT((_Float16)0.1, (_Float16)two);
}
TEST(C, StringsFail) { EXPECT_STREQ(left, "right"); }
TEST(C, FloatsFail) { EXPECT_FLOAT_EQ(1 + 5 * FLT_EPSILON, 1); }
TEST(C, DistancesFail) {
  EXPECT_NEAR(1, two, 0.5);
  EXPECT_ULP(0.1 + 0.2, 0.3, 0);
}
TEST(C, Fails) { FAIL(); }

TEST(C, AssertionFails) {
  ASSERT_TRUE(none);
  reached = 1;
}
TEST(C, StoppedAtTheAssertion) { EXPECT_FALSE(reached); }
