// The generators that are made from other generators.
#ifndef _GPUC_GTEST_COMBINE_H
#define _GPUC_GTEST_COMBINE_H

#include <gtest/internal/parameters.h>
#include <tuple>
#include <vector>

namespace testing {
namespace internal {

// Calls `take` with one value of each generator. The last one changes fastest.
template <class Take> void EachCombination(Take take) { take(); }
template <class Take, class First, class... Rest> void EachCombination(Take take, const First &first, const Rest &...rest) {
  first.visit([&](const auto &value) __attribute__((__noinline__)) {
    internal::EachCombination([&](const auto &...others) { take(value, others...); }, rest...);
  });
}

template <class T> struct KeptValues {
  std::vector<T> values;
  template <class Take> void operator()(Take take) const {
    for (const T &value : values) take(value);
  }
};

// The type that users' functions give to a generator which they return.
template <class T> struct ParamGenerator : Generator<KeptValues<T>> {
  template <class Visit> ParamGenerator(const Generator<Visit> &source) {
    source.visit([this](const auto &value) { this->visit.values.push_back(static_cast<T>(value)); });
  }
  auto begin() const { return this->visit.values.begin(); }
  auto end() const { return this->visit.values.end(); }
};

}  // namespace internal

template <class... Generators> auto Combine(const Generators &...generators) {
  return internal::Generate([=](auto take) {
    internal::EachCombination([&](const auto &...values) { take(std::make_tuple(values...)); }, generators...);
  });
}

template <class T, class Generator> auto ConvertGenerator(const Generator &generator) {
  return internal::Generate(
      [=](auto take) { generator.visit([&](const auto &value) { take(static_cast<T>(value)); }); });
}

template <class T = void, class Generator, class Function> auto ConvertGenerator(const Generator &generator, Function convert) {
  if constexpr (__is_void(T))
    return internal::Generate([=](auto take) { generator.visit([&](const auto &value) { take(convert(value)); }); });
  else
    return testing::ConvertGenerator(testing::ConvertGenerator<T>(generator), convert);
}

}  // namespace testing

#endif
