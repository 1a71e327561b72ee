// TYPED_TEST and TYPED_TEST_P.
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

template <template <class> class... Case> struct Cases {};

template <class List, class Namer = IndexAsTypeName> struct TypedSuite : TypedSuite<Types<List>, Namer> {};

template <class... T, class Namer> struct TypedSuite<Types<T...>, Namer> {
  template <template <class> class Case, template <class...> class Fixture>
  static bool Declare(Site site, const char *prefix = nullptr) {
    int index = 0;
    (DeclareOne<Case<T>, Fixture<T>, T>(site, index++, prefix), ...);
    return true;
  }

  template <template <class...> class Fixture, template <class> class... Case>
  static bool Instantiate(Cases<Case...>, const char *prefix) {
    using First = __type_pack_element<0, T...>;
    return (Declare<Case, Fixture>(Case<First>::GpucSite(), prefix) && ...);
  }

  template <class Case, class Fixture, class Type> static void DeclareOne(Site site, int index, const char *prefix) {
    SuiteHooks<Fixture>::Open(site, &Lifecycle::Run<Case, Fixture>);
    Stream name(__GPUC_OPERAND), type(__GPUC_OPERAND);
    internal::Write(name, Namer::template GetName<Type>(index));
    PrintTypeName<Type>(type);
    if (prefix) Stream(__GPUC_OPERAND) << prefix;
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

#define TYPED_TEST_SUITE_P(Fixture) \
  namespace gtest_##Fixture##_cases {} \
  static_assert(true, "")
#define TYPED_TEST_CASE_P TYPED_TEST_SUITE_P

// The runner checks that each of these is registered, and that a registered suite is instantiated.
#define TYPED_TEST_P(Fixture, name)                                                                              \
  namespace gtest_##Fixture##_cases {                                                                            \
    template <class gtest_Type> class name final : public Fixture<gtest_Type> {                                  \
      using TestFixture = Fixture<gtest_Type>;                                                                   \
      using TypeParam = gtest_Type;                                                                              \
      void TestBody() override;                                                                                  \
                                                                                                                 \
     public:                                                                                                     \
      static ::testing::internal::Site GpucSite() { return GTEST_SITE_(__GPUC_TEST, #Fixture __GPUC_AND #name); } \
    };                                                                                                           \
    __attribute__((__unused__)) static const bool gtest_##name##_defined =                                       \
        (__gpuc_test_declare(__GPUC_TYPED_PATTERN, __FILE__, __LINE__, #Fixture __GPUC_AND #name, nullptr), true); \
  }                                                                                                              \
  template <class gtest_Type> void gtest_##Fixture##_cases::name<gtest_Type>::TestBody()

#define REGISTER_TYPED_TEST_SUITE_P(Fixture, ...)                            \
  namespace gtest_##Fixture##_cases {                                        \
    using gtest_All = ::testing::internal::Cases<__VA_ARGS__>;               \
  }                                                                          \
  __attribute__((__unused__)) static const bool gtest_##Fixture##_registered = \
      (__gpuc_test_declare(__GPUC_TYPED_SUITE, __FILE__, __LINE__, #Fixture __GPUC_AND #__VA_ARGS__, nullptr), true)
#define REGISTER_TYPED_TEST_CASE_P REGISTER_TYPED_TEST_SUITE_P

#define INSTANTIATE_TYPED_TEST_SUITE_P(prefix, Fixture, List, ...)                            \
  __attribute__((__unused__)) static const bool gtest_##prefix##_##Fixture##_instantiated =   \
      ::testing::internal::TypedSuite<List __VA_OPT__(, ) __VA_ARGS__>::Instantiate<Fixture>( \
          gtest_##Fixture##_cases::gtest_All(), #prefix)
#define INSTANTIATE_TYPED_TEST_CASE_P INSTANTIATE_TYPED_TEST_SUITE_P

#endif
