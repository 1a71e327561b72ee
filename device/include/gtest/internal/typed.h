// TYPED_TEST.
#ifndef _GPUC_GTEST_TYPED_H
#define _GPUC_GTEST_TYPED_H

#include <gtest/internal/test.h>

namespace testing {

template <class... T> struct Types {};

template <class A, class B> constexpr bool StaticAssertTypeEq() {
  static_assert(__is_same(A, B), "the two types differ");
  return true;
}

namespace internal {

struct IndexAsTypeName {
  template <class T> static int GetName(int index) { return index; }
};

template <class List, class Namer = IndexAsTypeName> struct TypedSuite : TypedSuite<Types<List>, Namer> {};

template <class... T, class Namer> struct TypedSuite<Types<T...>, Namer> {
  template <template <class> class Case, template <class...> class Fixture> static bool Declare(Site site) {
    int index = 0;
    (DeclareOne<Case<T>, Fixture<T>, T>(site, index++), ...);
    return true;
  }

  template <class Case, class Fixture, class Type> static void DeclareOne(Site site, int index) {
    SuiteHooks<Fixture>::Open(site, &Lifecycle::Run<Case, Fixture>);
    Stream name(__GPUC_OPERAND), type(__GPUC_OPERAND);
    internal::Write(name, Namer::template GetName<Type>(index));
    PrintTypeName<Type>(type);
    __gpuc_test_close();
  }
};

}  // namespace internal
}  // namespace testing

#define TYPED_TEST_SUITE(Fixture, List, ...) \
  using gtest_##Fixture##_types = ::testing::internal::TypedSuite<List __VA_OPT__(, ) __VA_ARGS__>
#define TYPED_TEST_CASE TYPED_TEST_SUITE

#define TYPED_TEST(Fixture, name)                                                                  \
  template <class gtest_Type> class Fixture##_##name##_Test final : public Fixture<gtest_Type> {   \
    using TestFixture = Fixture<gtest_Type>;                                                       \
    using TypeParam = gtest_Type;                                                                  \
    void TestBody() override;                                                                      \
  };                                                                                               \
  __attribute__((__unused__)) static const bool gtest_##Fixture##_##name##_declared =              \
      gtest_##Fixture##_types::Declare<Fixture##_##name##_Test, Fixture>(                          \
          GTEST_SITE_(__GPUC_TEST, #Fixture __GPUC_AND #name));                                    \
  template <class gtest_Type> void Fixture##_##name##_Test<gtest_Type>::TestBody()

#endif
