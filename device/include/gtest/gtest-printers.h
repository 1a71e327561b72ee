// Our printer, under the names by which gMock's headers call it.
#ifndef _GPUC_GTEST_PRINTERS_H
#define _GPUC_GTEST_PRINTERS_H

#include <gtest/internal/message.h>
#include <ostream>
#include <string>
#include <tuple>
#include <vector>

namespace testing {
namespace internal {

using Strings = std::vector<std::string>;

template <class T> struct Whole {
  const T &value;
  GTEST_INLINE_ void GpucShow(Stream &out) const { internal::Print(out, value); }
};

template <class T> __GPUC_TEST_COLD void UniversalPrint(const T &value, std::ostream *out) {
  *out << Message::Showing(Whole<T>{value});
}

template <class T> void UniversalTersePrint(const T &value, std::ostream *out) { *out << Message::Showing(value); }

template <class T> struct UniversalPrinter {
  static void Print(const T &value, std::ostream *out) { internal::UniversalPrint(value, out); }
};

template <class T> struct UniversalPrinter<T &> {
  static void Print(const T &value, std::ostream *out) {
    *out << "@" << (const void *)__builtin_addressof(value) << " ";
    internal::UniversalPrint(value, out);
  }
};

template <class... T> Strings UniversalTersePrintTupleFieldsToStrings(const std::tuple<T...> &fields) {
  return std::apply([](const auto &...field) { return Strings{testing::PrintToString(field)...}; }, fields);
}

template <class T> std::string StreamableToString(const T &value) { return (Message() << value).GetString(); }

template <class T> std::string GetTypeName() {
  struct Name {
    void GpucShow(Stream &out) const { PrintTypeName<T>(out); }
  };
  return testing::PrintToString(Name());
}

}  // namespace internal
}  // namespace testing

#endif
