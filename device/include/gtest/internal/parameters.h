// TEST_P and its generators. A generator's `Each<T>` passes each of its values, as a T, to a function.
#ifndef _GPUC_GTEST_PARAMETERS_H
#define _GPUC_GTEST_PARAMETERS_H

#include <gtest/internal/test.h>

namespace testing {

template <class T> class WithParamInterface {
 public:
  using ParamType = T;
  virtual ~WithParamInterface() = default;
  static const T &GetParam() { return *static_cast<const T *>(__gpuc_test_argument()); }
};

template <class T> class TestWithParam : public Test, public WithParamInterface<T> {};

template <class T> struct TestParamInfo {
  T param;
  unsigned long index;
};

struct PrintToStringParamName {
  template <class T> Message operator()(const TestParamInfo<T> &info) const { return Message::Showing(info.param); }
};

namespace internal {

template <class Visit> struct Generator {
  // Takes a function of one value.
  Visit visit;
};

template <class Visit> Generator<Visit> Generate(Visit visit) { return {visit}; }

struct IndexAsName {
  template <class T> unsigned long operator()(const TestParamInfo<T> &info) const { return info.index; }
};

// Each value moves to the heap, where every thread of its tests can reach it.
template <class T, class Visit, class Namer = IndexAsName> void SendParameters(Generator<Visit> values, Namer name = {}) {
  unsigned long count = 0;
  auto send = [&](const T &value) __attribute__((__noinline__)) {
    auto *info = new TestParamInfo<T>{value, count++};
    __gpuc_test_open(__GPUC_PARAMETER, "", 0, "");
    Stream first(__GPUC_OPERAND), second(__GPUC_OPERAND);
    internal::Write(first, name(*info));
    PrintTersely(second << "", info->param);
    __gpuc_test_number(reinterpret_cast<unsigned long>(__builtin_addressof(info->param)));
    __gpuc_test_close();
    DeleteAtEnd(info);
  };
  values.visit([&](const auto &value) { send(static_cast<T>(value)); });
}

}  // namespace internal

template <class... T> auto Values(T... values) {
  return internal::Generate([=](auto take) { (take(values), ...); });
}

template <class Iterator> auto ValuesIn(Iterator begin, Iterator end) {
  return internal::Generate([=](auto take) {
    for (Iterator at = begin; at != end; ++at) take(*at);
  });
}

template <class T, unsigned long N> auto ValuesIn(const T (&array)[N]) { return ValuesIn(array + 0, array + N); }

template <class Container> auto ValuesIn(const Container &container) {
  return internal::Generate([=](auto take) {
    for (const auto &value : container) take(value);
  });
}

template <class T, class Step = int> auto Range(T begin, T end, Step step = 1) {
  return internal::Generate([=](auto take) {
    for (T value = begin; value < end; value = static_cast<T>(value + step)) take(value);
  });
}

inline auto Bool() { return Values(false, true); }

}  // namespace testing

#define TEST_P(Fixture, name) GTEST_DECLARE_(__GPUC_PATTERN, Fixture, name, Fixture)

// The generator runs after every constructor, so it can use any global.
#define INSTANTIATE_TEST_SUITE_P(prefix, Fixture, ...)                                                     \
  __attribute__((__unused__)) static const bool gtest_##prefix##_##Fixture##_instantiated =                \
      (__gpuc_test_declare(__GPUC_GENERATOR, __FILE__, __LINE__, #Fixture __GPUC_AND #prefix,              \
                           [](void *) __GPUC_HOST_ENTRY {                                                  \
                             ::testing::internal::SendParameters<Fixture::ParamType>(__VA_ARGS__);         \
                           }),                                                                             \
       true)
#define INSTANTIATE_TEST_CASE_P INSTANTIATE_TEST_SUITE_P

#define GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Fixture)                      \
  __attribute__((__unused__)) static const bool gtest_##Fixture##_may_be_empty =    \
      (__gpuc_test_declare(__GPUC_MAY_BE_EMPTY, __FILE__, __LINE__, #Fixture, nullptr), true)

#endif
