// One suite for both GoogleTest and ours: comparison.rs builds it with each.
#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <complex>
#include <cstdio>
#include <map>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

static int one = 1, two = 2;
static const char *hello = "hello", *no_text;
static int *no_int;

static bool is_odd(int value) { return value % 2; }
static bool divides(int a, int b) { return b % a == 0; }
static bool ascend(int a, int b, int c, int d, int e) { return a < b && b < c && c < d && d < e; }
static bool is_empty(const char *text) { return !*text; }

static testing::AssertionResult is_even(int value) {
  if (value % 2 == 0) return testing::AssertionSuccess() << value << " is even";
  return testing::AssertionFailure() << value << " leaves " << 0.5;
}

static testing::AssertionResult same(const char *a_text, const char *b_text, int a, int b) {
  return a == b ? testing::AssertionSuccess() : testing::AssertionFailure() << a_text << " is not " << b_text;
}

// Each check passes, fails and goes on, and fails and stops.
#define THREE_WAYS(check, passing, failing)                \
  TEST(Passing, check) {                                   \
    EXPECT_##check passing << (std::puts("unused"), 0);    \
    ASSERT_##check passing;                                \
  }                                                        \
  TEST(Expecting, check) {                                 \
    EXPECT_##check failing << "a note";                    \
    std::puts("goes on");                                  \
  }                                                        \
  TEST(Asserting, check) {                                 \
    ASSERT_##check failing << "note " << two;              \
    std::puts("must not go on");                           \
  }

THREE_WAYS(TRUE, (one), (one == two))
THREE_WAYS(FALSE, (no_int), (one < two))
THREE_WAYS(EQ, (one + one, two), (one, 2))
THREE_WAYS(NE, (one, two), (two, 2))
THREE_WAYS(LT, (one, two), (two, 2))
THREE_WAYS(LE, (two, 2), (two, -1L))
THREE_WAYS(GT, (two, one), (one, 1))
THREE_WAYS(GE, (one, 1), (one, 2.5))
THREE_WAYS(STREQ, (no_text, nullptr), (hello, no_text))
THREE_WAYS(STRNE, (hello, "Hello"), (hello, "hello"))
THREE_WAYS(STRCASEEQ, (hello, "HELLO"), ("[", "{"))
THREE_WAYS(STRCASENE, (hello, "hell"), (hello, "Hello"))
THREE_WAYS(FLOAT_EQ, (1 + 4 * FLT_EPSILON, 1), (one / 4.0f, 0.75f))
THREE_WAYS(DOUBLE_EQ, (0.1 + 0.2, 0.3), (one / 8.0, 2))
THREE_WAYS(NEAR, (one, two, 1), (one, 1.3, 0.1))
THREE_WAYS(PRED1, (is_odd, one), (is_empty, hello))
THREE_WAYS(PRED2, (divides, two, 4), (divides, two, 5))
THREE_WAYS(PRED5, (ascend, one, two, 3, 4, 5), (ascend, one, two, 3, 4, two))
THREE_WAYS(PRED_FORMAT2, (same, one, 1), (same, one, two))

TEST(Verdicts, Succeed) { SUCCEED() << "unseen"; }
TEST(Verdicts, Fail) { FAIL() << "on purpose"; }
TEST(Verdicts, AddFailure) {
  for (int round = 0; round < 3; round++) ADD_FAILURE() << round;
  ADD_FAILURE_AT("elsewhere.cpp", 7);
}
TEST(Verdicts, Skip) { GTEST_SKIP() << "not today"; }
TEST(Verdicts, SkipAfterAFailure) {
  ADD_FAILURE();
  GTEST_SKIP();
}
TEST(Verdicts, DISABLED_Passes) {}
TEST(Verdicts, DISABLED_Fails) { FAIL(); }
TEST(DISABLED_Suite, Passes) {}
TEST(Verdicts, ElseStaysWithItsIf) {
  if (one == 2)
    EXPECT_TRUE(false);
  else
    std::puts("else");
}
TEST(Verdicts, RecordsProperties) {
  RecordProperty("count", 1);
  RecordProperty("text", "<a & \"b\">");
  RecordProperty("count", 2);
}

static void needs_one(int value) { ASSERT_EQ(value, 1); }
TEST(Helpers, FatalFailureLeavesOnlyItsFunction) {
  needs_one(two);
  std::printf("%d %d %d\n", HasFatalFailure(), HasNonfatalFailure(), HasFailure());
}
TEST(Helpers, NoFatalFailure) {
  EXPECT_NO_FATAL_FAILURE(needs_one(one));
  ASSERT_NO_FATAL_FAILURE(needs_one(two));
  std::puts("must not go on");
}
TEST(Helpers, Traces) {
  SCOPED_TRACE("outer");
  for (int round = 0; round < 2; round++) {
    SCOPED_TRACE(testing::Message() << "round " << round);
    EXPECT_EQ(round, 0) << "inside";
  }
  ADD_FAILURE();
}
TEST(Helpers, ResultsGiveReasons) {
  EXPECT_TRUE(is_even(one));
  EXPECT_FALSE(is_even(two));
}

struct Opaque {
  short a, b;
  bool operator==(const Opaque &other) const { return a == other.a; }
};
struct Streamed : Opaque {};
static std::ostream &operator<<(std::ostream &out, const Streamed &value) { return out << '<' << value.a << '>'; }
struct Printed : Opaque {};
static void PrintTo(const Printed &value, std::ostream *out) { *out << "printed " << value.b; }
struct Pair {
  using const_iterator = const int *;
  int values[2];
  const int *begin() const { return values; }
  const int *end() const { return values + 2; }
  bool operator==(const Pair &) const { return false; }
};
enum Plain { kFirst, kSecond };
enum class Scoped { kFirst, kSecond };

TEST(Printing, Numbers) {
  EXPECT_EQ(~0ull, 0ull + one);
  EXPECT_EQ(-__LONG_MAX__ - 1, one);
  EXPECT_EQ(one == 1, two == 1);
  EXPECT_EQ(0.1 + 0.2, one / 10.0);
  EXPECT_EQ(one / 3.0f, 123456.0f);
  EXPECT_EQ(HUGE_VAL, 1e100 * one);
  EXPECT_EQ(-(__int128(one) << 100), 0);
}
TEST(Printing, Characters) {
  for (signed char character : {0, 1, 10, 39, 92, 97, -1}) EXPECT_EQ(character, (unsigned char)200);
  EXPECT_STREQ(hello, "tab\t\"quote\" \1a \\");
}
TEST(Printing, Pointers) {
  EXPECT_EQ(NULL, no_int);
  EXPECT_EQ(nullptr, no_int);
  EXPECT_NE(no_int, nullptr);
  EXPECT_EQ(reinterpret_cast<int *>(0xabc0), no_int);
}
TEST(Printing, Objects) {
  EXPECT_EQ((Opaque{1, 258}), Opaque{});
  EXPECT_EQ((Streamed{{3, 0}}), Streamed{});
  EXPECT_EQ((Printed{{1, 4}}), Printed{});
  EXPECT_EQ((Pair{{1, 2}}), Pair{});
  EXPECT_EQ(kFirst, kSecond);
  EXPECT_EQ(Scoped::kFirst, Scoped::kSecond);
}
TEST(Printing, StandardTypes) {
  EXPECT_EQ(std::string("a\0b", 3), hello);
  EXPECT_EQ(std::string_view(hello, 4), std::string("\"hell\""));
  EXPECT_EQ(std::optional(one / 3.0), std::nullopt);
  EXPECT_NE(std::optional<int>(), std::nullopt);
  EXPECT_EQ(std::pair(one, 'a'), std::pair(two, 'b'));
  EXPECT_EQ(std::tuple(one, 0.5f, std::tuple()), std::tuple(two, 1, std::tuple()));
  EXPECT_EQ((std::variant<int, bool>(one)), (std::variant<int, bool>(true)));
  EXPECT_EQ(std::complex(one / 3.0, 1e10), 0.0) << std::complex(0.1, 2.0) << std::string_view(hello, 2);
  EXPECT_EQ(std::vector<int>(33, one), std::vector<int>());
  EXPECT_NE(std::unique_ptr<int>(), nullptr);
  const std::string text = testing::PrintToString(std::map<int, bool>{{one, true}});
  FAIL() << text;
}
TEST(Printing, Notes) {
  FAIL() << true << ' ' << 0.1 << ' ' << 0.25f << ' ' << -3 << ' ' << no_text << std::endl
         << testing::PrintToString(hello) << Streamed{{8, 0}} << " <&]]> é";
}
TEST(Floats, NanEqualsNothing) {
  EXPECT_FLOAT_EQ(NAN, NAN);
  EXPECT_DOUBLE_EQ(0.0, -0.0);
  EXPECT_NEAR(INFINITY, INFINITY, 0);
}

class Life : public testing::Test {
 protected:
  static void SetUpTestSuite() { std::puts("suite up"); }
  static void TearDownTestSuite() { std::puts("suite down"); }
  Life() { std::puts("constructed"); }
  ~Life() override { std::puts("destroyed"); }
  void SetUp() override { std::puts("up"); }
  void TearDown() override { std::puts("down"); }
  int uses = 0;
};
TEST_F(Life, StartsAfresh) { EXPECT_EQ(uses++, 0); }
TEST(Verdicts, JoinsItsSuiteLater) {}
TEST_F(Life, StartsAfreshAgain) { EXPECT_EQ(uses++, 0); }
TEST_F(Life, IsTornDownAfterAFailure) { FAIL(); }

struct SetUpFails : Life {
  void SetUp() override { FAIL(); }
};
TEST_F(SetUpFails, HasNoBody) { std::puts("must not run"); }
struct SetUpSkips : Life {
  void SetUp() override { GTEST_SKIP(); }
};
TEST_F(SetUpSkips, HasNoBody) { std::puts("must not run"); }
struct TearDownFails : testing::Test {
  void TearDown() override { ADD_FAILURE(); }
};
TEST_F(TearDownFails, FailsItsTest) {}
struct SuiteFails : testing::Test {
  static void TearDownTestSuite() { FAIL(); }
};
TEST_F(SuiteFails, AfterItsTest) {}
struct SuiteSkips : testing::Test {
  static void SetUpTestSuite() { GTEST_SKIP(); }
};
TEST_F(SuiteSkips, IsSkipped) {}

static const int primes[] = {3, 5, 7};
struct Numbers : testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Listed, Numbers, testing::Values(1, 2));
TEST_P(Numbers, AreOdd) { EXPECT_PRED1(is_odd, GetParam()); }
TEST_P(Numbers, DISABLED_AreSmall) { EXPECT_LT(GetParam(), 5); }
TEST_P(Numbers, SkipOne) {
  if (GetParam() == 1) GTEST_SKIP();
}
INSTANTIATE_TEST_SUITE_P(Array, Numbers, testing::ValuesIn(primes), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, Numbers, testing::Range(10, 20, 5));

struct Flags : testing::TestWithParam<bool> {};
TEST_P(Flags, AreSet) { EXPECT_TRUE(GetParam()); }
INSTANTIATE_TEST_SUITE_P(Both, Flags, testing::Bool(), [](const auto &named) { return named.param ? "On" : "Off"; });

struct Words : testing::TestWithParam<const char *> {};
TEST_P(Words, AreGreetings) { EXPECT_STREQ(GetParam(), hello); }
INSTANTIATE_TEST_SUITE_P(Some, Words, testing::Values("hello", "a\nb"));

template <class T> struct Typed : testing::Test {
  T half = T(1) / 2;
};
using Kinds = testing::Types<int, float, unsigned char>;
TYPED_TEST_SUITE(Typed, Kinds, );
TYPED_TEST(Typed, HoldsAHalf) { EXPECT_GT(this->half, TypeParam(0)); }
TYPED_TEST(Typed, IsSmall) { EXPECT_LE(sizeof(TypeParam), 4u); }

struct Around : testing::Environment {
  void SetUp() override { std::puts("environment up"); }
  void TearDown() override { std::puts("environment down"); }
};

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::AddGlobalTestEnvironment(new Around);
  return RUN_ALL_TESTS();
}
