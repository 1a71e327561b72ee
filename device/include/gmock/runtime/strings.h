// The matchers that strings convert to. It ends <gtest/gtest-matchers.h>.
#ifndef _GPUC_GMOCK_STRINGS_H
#define _GPUC_GMOCK_STRINGS_H

#define GMOCK_EQUAL_TO_(Matched, Given) \
  inline Matcher<Matched>::Matcher(Given text) : Matcher(Eq(std::string(text))) {}
#define GMOCK_EQUAL_TO_STRINGS_(Matched) GMOCK_EQUAL_TO_(Matched, const std::string &) GMOCK_EQUAL_TO_(Matched, const char *)

namespace testing {

GMOCK_EQUAL_TO_STRINGS_(std::string)
GMOCK_EQUAL_TO_STRINGS_(const std::string &)
GMOCK_EQUAL_TO_STRINGS_(std::string_view)
GMOCK_EQUAL_TO_STRINGS_(const std::string_view &)
GMOCK_EQUAL_TO_(std::string_view, std::string_view)
GMOCK_EQUAL_TO_(const std::string_view &, std::string_view)

}  // namespace testing

#undef GMOCK_EQUAL_TO_STRINGS_
#undef GMOCK_EQUAL_TO_

#endif
