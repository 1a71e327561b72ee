// The macros for what rest.h declares. They are always defined, because a file can test for a macro
// with no error, and would then lose tests without a word.
#ifndef _GPUC_GTEST_MACROS_H
#define _GPUC_GTEST_MACROS_H

#include <gtest/internal/assertions.h>

#define GTEST_HAS_COMBINE 1
#define GTEST_HAS_DEATH_TEST 1
#define GTEST_HAS_EXCEPTIONS 0
#define GTEST_HAS_PARAM_TEST 1
#define GTEST_HAS_STD_WSTRING 1
#define GTEST_HAS_STREAM_REDIRECTION 1
#define GTEST_HAS_TYPED_TEST 1
#define GTEST_HAS_TYPED_TEST_P 1
#define GTEST_USES_POSIX_RE 1
#ifndef GTEST_HAS_RTTI
#ifdef __GXX_RTTI
#define GTEST_HAS_RTTI 1
#else
#define GTEST_HAS_RTTI 0
#endif
#endif

#define GTEST_FLAG(name) FLAGS_gtest_##name
#define GTEST_FLAG_GET(name) (::testing::GTEST_FLAG(name).Get())
#define GTEST_FLAG_SET(name, value) (void)(::testing::GTEST_FLAG(name) = value)

#define GTEST_EXIT_(level, text, predicate, matcher, ...)                                                 \
  switch (0)                                                                                              \
  case 0:                                                                                                 \
  default:                                                                                                \
    if (::testing::internal::DeathTest gtest_death{GTEST_SITE_(level##KIND_, "DEATH" __GPUC_AND text)}; \
        gtest_death.ShouldExecute()) {                                                                    \
      if (::testing::internal::AlwaysTrue()) {                                                            \
        __VA_ARGS__;                                                                                      \
      }                                                                                                   \
      gtest_death.Survive();                                                                              \
    } else if (gtest_death.Check(predicate, matcher))                                                     \
      ;                                                                                                   \
    else                                                                                                  \
      level##THEN_ GTEST_NOTE_

// The statement comes last in both of these, since its own macros may expand to commas.
#define GTEST_RUN_OR_(runs, ...) \
  switch (0)                     \
  case 0:                        \
  default:                       \
    if (runs) {                  \
      __VA_ARGS__;               \
    } else

#define GTEST_DEATH_(level, text, matcher, ...) \
  GTEST_EXIT_(level, text, ::testing::internal::ExitedUnsuccessfully, matcher, __VA_ARGS__)
#define EXPECT_EXIT(statement, predicate, matcher) GTEST_EXIT_(GTEST_EXPECT_, #statement, predicate, matcher, statement)
#define ASSERT_EXIT(statement, predicate, matcher) GTEST_EXIT_(GTEST_ASSERT_, #statement, predicate, matcher, statement)
#define EXPECT_DEATH(statement, matcher) GTEST_DEATH_(GTEST_EXPECT_, #statement, matcher, statement)
#define ASSERT_DEATH(statement, matcher) GTEST_DEATH_(GTEST_ASSERT_, #statement, matcher, statement)
#define EXPECT_DEATH_IF_SUPPORTED EXPECT_DEATH
#define ASSERT_DEATH_IF_SUPPORTED ASSERT_DEATH

#define GTEST_EXECUTE_(...) GTEST_RUN_OR_(true, __VA_ARGS__) ::testing::Message()
#ifdef NDEBUG
#define EXPECT_DEBUG_DEATH(statement, matcher) GTEST_EXECUTE_(statement)
#define ASSERT_DEBUG_DEATH(statement, matcher) GTEST_EXECUTE_(statement)
#else
#define EXPECT_DEBUG_DEATH EXPECT_DEATH
#define ASSERT_DEBUG_DEATH ASSERT_DEATH
#endif

// A `throw` fails its test, and nothing can catch it. The file's other tests still build and run.
#define GTEST_CANNOT_CATCH_(level, ...)                          \
  GTEST_RUN_OR_(false, __VA_ARGS__)                              \
  level##THEN_ GTEST_RESULT_(level##KIND_, __FILE__, __LINE__,   \
                             "A GPU cannot catch exceptions, so this has not run; use EXPECT_DEATH.")
#define EXPECT_NO_THROW(statement) GTEST_EXECUTE_(statement)
#define ASSERT_NO_THROW(statement) GTEST_EXECUTE_(statement)
#define EXPECT_ANY_THROW(statement) GTEST_CANNOT_CATCH_(GTEST_EXPECT_, statement)
#define ASSERT_ANY_THROW(statement) GTEST_CANNOT_CATCH_(GTEST_ASSERT_, statement)
#define EXPECT_THROW(statement, Exception) GTEST_CANNOT_CATCH_(GTEST_EXPECT_, statement)
#define ASSERT_THROW(statement, Exception) GTEST_CANNOT_CATCH_(GTEST_ASSERT_, statement)

#endif
