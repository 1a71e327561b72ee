// The EXPECT and ASSERT macros.
#ifndef _GPUC_GTEST_ASSERTIONS_H
#define _GPUC_GTEST_ASSERTIONS_H

#include <gtest/internal/note.h>

// `level` is EXPECT or ASSERT. Each has a kind of failure, and what it does after one.
#define GTEST_EXPECT_KIND_ __GPUC_FAILURE
#define GTEST_EXPECT_THEN_
#define GTEST_ASSERT_KIND_ __GPUC_FATAL_FAILURE
#define GTEST_ASSERT_THEN_ return

#define GTEST_SITE_(kind, heading) (::testing::internal::Site{kind, __LINE__, __FILE__, heading})
#define GTEST_NOTE_ ::testing::internal::Closer() = ::testing::internal::Note()

// The switch keeps a following `else` with the user's own `if`.
#define GTEST_VERIFY_(level, Function, heading, ...)                                          \
  switch (0)                                                                                  \
  case 0:                                                                                     \
  default:                                                                                    \
    if (::testing::internal::Function(GTEST_SITE_(level##KIND_, heading), __VA_ARGS__))       \
      ;                                                                                       \
    else                                                                                      \
      level##THEN_ GTEST_NOTE_

#define GTEST_COMPARE_(level, Function, name, a, b) GTEST_VERIFY_(level, Function, name __GPUC_AND #a __GPUC_AND #b, a, b)
#define GTEST_STRINGS_(level, name, same, ignore_case, a, b) \
  GTEST_VERIFY_(level, CheckStrings, name __GPUC_AND #a __GPUC_AND #b, same, ignore_case, a, b)
#define GTEST_WITHIN_(level, Function, name, a, b, most) \
  GTEST_VERIFY_(level, Function, name __GPUC_AND #a __GPUC_AND #b __GPUC_AND #most, a, b, most)
#define GTEST_PRED_(level, predicate, texts, ...) \
  GTEST_VERIFY_(level, CheckPredicate, "PRED" __GPUC_AND #predicate __GPUC_AND texts, predicate, __VA_ARGS__)
#define GTEST_PRED_FORMAT_(level, call) GTEST_VERIFY_(level, CheckTruth, "PRED_FORMAT" __GPUC_AND, true, call)
#define GTEST_NO_FATAL_FAILURE_(level, statement)                                     \
  switch (0)                                                                          \
  case 0:                                                                             \
  default:                                                                            \
    if (__extension__({                                                               \
          const ::testing::internal::FatalFailureWatch gtest_watch;                   \
          statement;                                                                  \
          gtest_watch.Check(GTEST_SITE_(level##KIND_, "NO_FATAL_FAILURE" __GPUC_AND #statement)); \
        }))                                                                           \
      ;                                                                               \
    else                                                                              \
      level##THEN_ GTEST_NOTE_

#define GTEST_RESULT_(kind, file, line, words) __gpuc_test_open(kind, file, line, words), GTEST_NOTE_
#define GTEST_SKIP() return GTEST_RESULT_(__GPUC_SKIP, __FILE__, __LINE__, "")
#define GTEST_FAIL_AT(file, line) return GTEST_RESULT_(__GPUC_FATAL_FAILURE, file, line, "Failed")
#define GTEST_FAIL() GTEST_FAIL_AT(__FILE__, __LINE__)
#define FAIL() GTEST_FAIL()
#define ADD_FAILURE_AT(file, line) GTEST_RESULT_(__GPUC_FAILURE, file, line, "Failed")
#define ADD_FAILURE() ADD_FAILURE_AT(__FILE__, __LINE__)
#define GTEST_SUCCEED() ::testing::internal::Closer() = ::testing::internal::Success(__FILE__, __LINE__)
#define SUCCEED() GTEST_SUCCEED()

#define GTEST_JOIN_(a, b) a##b
#define GTEST_UNIQUE_(prefix, number) GTEST_JOIN_(prefix, number)
#define SCOPED_TRACE(note) const ::testing::ScopedTrace GTEST_UNIQUE_(gtest_trace_, __COUNTER__)(__FILE__, __LINE__, (note))

#define EXPECT_TRUE(...) GTEST_VERIFY_(GTEST_EXPECT_, CheckTruth, "true" __GPUC_AND #__VA_ARGS__, true, __VA_ARGS__)
#define EXPECT_FALSE(...) GTEST_VERIFY_(GTEST_EXPECT_, CheckTruth, "false" __GPUC_AND #__VA_ARGS__, false, __VA_ARGS__)
#define EXPECT_EQ(a, b) GTEST_COMPARE_(GTEST_EXPECT_, CheckEq, "==", a, b)
#define EXPECT_NE(a, b) GTEST_COMPARE_(GTEST_EXPECT_, CheckNe, "!=", a, b)
#define EXPECT_LT(a, b) GTEST_COMPARE_(GTEST_EXPECT_, CheckLt, "<", a, b)
#define EXPECT_LE(a, b) GTEST_COMPARE_(GTEST_EXPECT_, CheckLe, "<=", a, b)
#define EXPECT_GT(a, b) GTEST_COMPARE_(GTEST_EXPECT_, CheckGt, ">", a, b)
#define EXPECT_GE(a, b) GTEST_COMPARE_(GTEST_EXPECT_, CheckGe, ">=", a, b)
#define EXPECT_STREQ(a, b) GTEST_STRINGS_(GTEST_EXPECT_, "==", true, false, a, b)
#define EXPECT_STRNE(a, b) GTEST_STRINGS_(GTEST_EXPECT_, "!=", false, false, a, b)
#define EXPECT_STRCASEEQ(a, b) GTEST_STRINGS_(GTEST_EXPECT_, "STRCASEEQ", true, true, a, b)
#define EXPECT_STRCASENE(a, b) GTEST_STRINGS_(GTEST_EXPECT_, "STRCASENE", false, true, a, b)
#define EXPECT_FLOAT_EQ(a, b) GTEST_COMPARE_(GTEST_EXPECT_, CheckAlmostEqual<float>, "==", a, b)
#define EXPECT_DOUBLE_EQ(a, b) GTEST_COMPARE_(GTEST_EXPECT_, CheckAlmostEqual<double>, "==", a, b)
#define EXPECT_NEAR(a, b, error) GTEST_WITHIN_(GTEST_EXPECT_, CheckNear, "NEAR", a, b, error)
#define EXPECT_ULP(actual, expected, ulps) GTEST_WITHIN_(GTEST_EXPECT_, CheckUlp, "ULP", actual, expected, ulps)
#define EXPECT_NO_FATAL_FAILURE(statement) GTEST_NO_FATAL_FAILURE_(GTEST_EXPECT_, statement)
#define EXPECT_PRED1(f, a) GTEST_PRED_(GTEST_EXPECT_, f, #a, a)
#define EXPECT_PRED2(f, a, b) GTEST_PRED_(GTEST_EXPECT_, f, #a __GPUC_AND #b, a, b)
#define EXPECT_PRED3(f, a, b, c) GTEST_PRED_(GTEST_EXPECT_, f, #a __GPUC_AND #b __GPUC_AND #c, a, b, c)
#define EXPECT_PRED4(f, a, b, c, d) \
  GTEST_PRED_(GTEST_EXPECT_, f, #a __GPUC_AND #b __GPUC_AND #c __GPUC_AND #d, a, b, c, d)
#define EXPECT_PRED5(f, a, b, c, d, e) \
  GTEST_PRED_(GTEST_EXPECT_, f, #a __GPUC_AND #b __GPUC_AND #c __GPUC_AND #d __GPUC_AND #e, a, b, c, d, e)
#define EXPECT_PRED_FORMAT1(f, a) GTEST_PRED_FORMAT_(GTEST_EXPECT_, f(#a, a))
#define EXPECT_PRED_FORMAT2(f, a, b) GTEST_PRED_FORMAT_(GTEST_EXPECT_, f(#a, #b, a, b))
#define EXPECT_PRED_FORMAT3(f, a, b, c) GTEST_PRED_FORMAT_(GTEST_EXPECT_, f(#a, #b, #c, a, b, c))
#define EXPECT_PRED_FORMAT4(f, a, b, c, d) GTEST_PRED_FORMAT_(GTEST_EXPECT_, f(#a, #b, #c, #d, a, b, c, d))
#define EXPECT_PRED_FORMAT5(f, a, b, c, d, e) GTEST_PRED_FORMAT_(GTEST_EXPECT_, f(#a, #b, #c, #d, #e, a, b, c, d, e))

#define ASSERT_TRUE(...) GTEST_VERIFY_(GTEST_ASSERT_, CheckTruth, "true" __GPUC_AND #__VA_ARGS__, true, __VA_ARGS__)
#define ASSERT_FALSE(...) GTEST_VERIFY_(GTEST_ASSERT_, CheckTruth, "false" __GPUC_AND #__VA_ARGS__, false, __VA_ARGS__)
#define ASSERT_EQ(a, b) GTEST_COMPARE_(GTEST_ASSERT_, CheckEq, "==", a, b)
#define ASSERT_NE(a, b) GTEST_COMPARE_(GTEST_ASSERT_, CheckNe, "!=", a, b)
#define ASSERT_LT(a, b) GTEST_COMPARE_(GTEST_ASSERT_, CheckLt, "<", a, b)
#define ASSERT_LE(a, b) GTEST_COMPARE_(GTEST_ASSERT_, CheckLe, "<=", a, b)
#define ASSERT_GT(a, b) GTEST_COMPARE_(GTEST_ASSERT_, CheckGt, ">", a, b)
#define ASSERT_GE(a, b) GTEST_COMPARE_(GTEST_ASSERT_, CheckGe, ">=", a, b)
#define ASSERT_STREQ(a, b) GTEST_STRINGS_(GTEST_ASSERT_, "==", true, false, a, b)
#define ASSERT_STRNE(a, b) GTEST_STRINGS_(GTEST_ASSERT_, "!=", false, false, a, b)
#define ASSERT_STRCASEEQ(a, b) GTEST_STRINGS_(GTEST_ASSERT_, "STRCASEEQ", true, true, a, b)
#define ASSERT_STRCASENE(a, b) GTEST_STRINGS_(GTEST_ASSERT_, "STRCASENE", false, true, a, b)
#define ASSERT_FLOAT_EQ(a, b) GTEST_COMPARE_(GTEST_ASSERT_, CheckAlmostEqual<float>, "==", a, b)
#define ASSERT_DOUBLE_EQ(a, b) GTEST_COMPARE_(GTEST_ASSERT_, CheckAlmostEqual<double>, "==", a, b)
#define ASSERT_NEAR(a, b, error) GTEST_WITHIN_(GTEST_ASSERT_, CheckNear, "NEAR", a, b, error)
#define ASSERT_ULP(actual, expected, ulps) GTEST_WITHIN_(GTEST_ASSERT_, CheckUlp, "ULP", actual, expected, ulps)
#define ASSERT_NO_FATAL_FAILURE(statement) GTEST_NO_FATAL_FAILURE_(GTEST_ASSERT_, statement)
#define ASSERT_PRED1(f, a) GTEST_PRED_(GTEST_ASSERT_, f, #a, a)
#define ASSERT_PRED2(f, a, b) GTEST_PRED_(GTEST_ASSERT_, f, #a __GPUC_AND #b, a, b)
#define ASSERT_PRED3(f, a, b, c) GTEST_PRED_(GTEST_ASSERT_, f, #a __GPUC_AND #b __GPUC_AND #c, a, b, c)
#define ASSERT_PRED4(f, a, b, c, d) \
  GTEST_PRED_(GTEST_ASSERT_, f, #a __GPUC_AND #b __GPUC_AND #c __GPUC_AND #d, a, b, c, d)
#define ASSERT_PRED5(f, a, b, c, d, e) \
  GTEST_PRED_(GTEST_ASSERT_, f, #a __GPUC_AND #b __GPUC_AND #c __GPUC_AND #d __GPUC_AND #e, a, b, c, d, e)
#define ASSERT_PRED_FORMAT1(f, a) GTEST_PRED_FORMAT_(GTEST_ASSERT_, f(#a, a))
#define ASSERT_PRED_FORMAT2(f, a, b) GTEST_PRED_FORMAT_(GTEST_ASSERT_, f(#a, #b, a, b))
#define ASSERT_PRED_FORMAT3(f, a, b, c) GTEST_PRED_FORMAT_(GTEST_ASSERT_, f(#a, #b, #c, a, b, c))
#define ASSERT_PRED_FORMAT4(f, a, b, c, d) GTEST_PRED_FORMAT_(GTEST_ASSERT_, f(#a, #b, #c, #d, a, b, c, d))
#define ASSERT_PRED_FORMAT5(f, a, b, c, d, e) GTEST_PRED_FORMAT_(GTEST_ASSERT_, f(#a, #b, #c, #d, #e, a, b, c, d, e))

#endif
