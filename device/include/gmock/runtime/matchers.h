// What `MATCHER` and `WhenBase64Unescaped` need. It ends <gmock/gmock-matchers.h>.
#ifndef _GPUC_GMOCK_MATCHERS_H
#define _GPUC_GMOCK_MATCHERS_H

#include <gmock/runtime/unordered.h>

namespace testing {
namespace internal {

// "IsAbove10" and "is_above_10" both give "is above 10".
GMOCK_LIBRARY_ std::string ConvertIdentifierNameToWords(const char *name) {
  Message words;
  for (unsigned char before = 0, letter; (letter = *name++); before = letter) {
    if (!isalnum(letter)) continue;
    const bool continues = isdigit(letter) ? isdigit(before) : islower(letter) && isalpha(before);
    words << (continues || !words.size() ? "" : " ") << char(tolower(letter));
  }
  return words;
}

GMOCK_LIBRARY_ std::string JoinAsKeyValueTuple(const std::vector<const char *> &names, const Strings &values) {
  Message text;
  for (size_t index = 0; index < values.size(); index++) text << (index ? ", " : "(") << names[index] << ": " << values[index];
  return text << (values.empty() ? "" : ")");
}

GMOCK_LIBRARY_ std::string FormatMatcherDescription(bool is_negated, const char *name,
                                                    const std::vector<const char *> &names, const Strings &values) {
  return Message(is_negated ? "not (" : "") << ConvertIdentifierNameToWords(name) << (values.empty() ? "" : " ")
                                            << JoinAsKeyValueTuple(names, values) << (is_negated ? ")" : "");
}

// It takes the alphabet for URLs too.
GMOCK_LIBRARY_ bool Base64Unescape(const std::string &encoded, std::string *decoded) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_";
  decoded->clear();
  unsigned bits = 0, count = 0;
  for (const char letter : encoded) {
    if (letter == '=' || isspace(static_cast<unsigned char>(letter))) continue;
    const size_t digit = kDigits.find(letter);
    if (digit == kDigits.npos) return decoded->clear(), false;
    bits = (bits & 0xff) << 6 | unsigned(digit < 64 ? digit : digit - 2);
    if ((count += 6) >= 8) decoded->push_back(char(bits >> (count -= 8)));
  }
  return true;
}

}  // namespace internal
}  // namespace testing

#endif
