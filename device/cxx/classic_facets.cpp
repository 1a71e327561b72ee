// The facets of the classic locale.
//
// libc++ puts all 28 into that locale as the program starts, so one `<<` would link the code for money, dates
// and UTF-16. Here each is a constant that only its own `id` points to, and so is linked only where it is used.

#include <array>
#include <locale>

#include "facet_id.h"
#include "virtual_tables.h"

namespace gpuc {

using Mask = std::ctype_base::mask;

constexpr Mask classes_of(unsigned character) {
  using Is = std::ctype_base;
  const auto within = [](unsigned it, unsigned first, unsigned last) { return first <= it && it <= last; };
  const unsigned folded = character | 0x20;
  if (character > 127) return 0;
  if (character == ' ') return Is::print | Is::space | Is::blank;
  if (character < ' ' || character == 127)
    return Is::cntrl | (within(character, '\t', '\r') ? Is::space : 0) | (character == '\t' ? Is::blank : 0);
  if (within(character, '0', '9')) return Is::print | Is::digit | Is::xdigit;
  if (!within(folded, 'a', 'z')) return Is::print | Is::punct;
  return Is::print | Is::alpha | (character == folded ? Is::lower : Is::upper) | (folded <= 'f' ? Is::xdigit : 0);
}

constexpr auto CLASSES = [] {
  std::array<Mask, std::ctype<char>::table_size> table{};
  for (unsigned character = 0; character != table.size(); ++character) table[character] = classes_of(character);
  return table;
}();

// No facet has a constant constructor, so their fields are spelt out. In a virtual table, the functions follow two
// other words.
struct Plain {
  constexpr explicit Plain(Slot *table) : virtual_table(table + 2) {}
  Slot *virtual_table;
  long owners = 0;
};
struct WithLocale : Plain {
  using Plain::Plain;
  // Every locale would give the same results.
  unsigned long locale = -1;
};
struct Ctype : Plain {
  using Plain::Plain;
  const Mask *classes = CLASSES.data();
  bool owns_classes = false;
};
template <class Char> struct Numpunct : Plain {
  using Plain::Plain;
  Char decimal_point = '.', thousands_separator = ',';
  alignas(std::string) char empty_grouping[sizeof(std::string)] = {};
};
// Its second base has the names of months and days. That one's table follows the first's ten functions.
struct TimeGet : Plain {
  constexpr explicit TimeGet(Slot *table) : Plain(table), second_table(table + 14) {}
  Slot *second_table;
};

// It defines the facet's `id` under its symbol, since that class too has no constructor for these values.
#define FACET(name, category, Fields, symbol, ...)                   \
  static_assert(sizeof(Fields) == sizeof(std::__VA_ARGS__));         \
  VIRTUAL_TABLES(name##_table, symbol)                               \
  constinit static const Fields name##_facet(name##_table);          \
  extern const FacetId name##_id __asm__("_ZNSt3__1" symbol "2idE"); \
  constinit const FacetId name##_id{&name##_facet, std::locale::category};

#define STATE "9mbstate_tE"
#define READER(code) "NS_19istreambuf_iteratorI" code "NS_11char_traitsI" code "EEEEE"
#define WRITER(code) "NS_19ostreambuf_iteratorI" code "NS_11char_traitsI" code "EEEEE"

// `code` is the character's type in a symbol.
#define FACETS(Char, code)                                                                         \
  FACET(collate_##Char, collate, Plain, "7collateI" code "E", collate<Char>)                       \
  FACET(numpunct_##Char, numeric, Numpunct<Char>, "8numpunctI" code "E", numpunct<Char>)           \
  FACET(num_get_##Char, numeric, Plain, "7num_getI" code READER(code), num_get<Char>)              \
  FACET(num_put_##Char, numeric, Plain, "7num_putI" code WRITER(code), num_put<Char>)              \
  FACET(moneypunct_##Char, monetary, Plain, "10moneypunctI" code "Lb0EE", moneypunct<Char, false>) \
  FACET(currency_##Char, monetary, Plain, "10moneypunctI" code "Lb1EE", moneypunct<Char, true>)    \
  FACET(money_get_##Char, monetary, Plain, "9money_getI" code READER(code), money_get<Char>)       \
  FACET(money_put_##Char, monetary, Plain, "9money_putI" code WRITER(code), money_put<Char>)       \
  FACET(time_get_##Char, time, TimeGet, "8time_getI" code READER(code), time_get<Char>)            \
  FACET(time_put_##Char, time, WithLocale, "8time_putI" code WRITER(code), time_put<Char>)         \
  FACET(messages_##Char, messages, Plain, "8messagesI" code "E", messages<Char>)

FACETS(char, "c")
FACETS(wchar_t, "w")
FACET(ctype_char, ctype, Ctype, "5ctypeIcE", ctype<char>)
FACET(ctype_wchar_t, ctype, Plain, "5ctypeIwE", ctype<wchar_t>)
FACET(codecvt_char, ctype, Plain, "7codecvtIcc" STATE, codecvt<char, char, mbstate_t>)
FACET(codecvt_wchar_t, ctype, WithLocale, "7codecvtIwc" STATE, codecvt<wchar_t, char, mbstate_t>)

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
FACET(utf16, ctype, Plain, "7codecvtIDsc" STATE, codecvt<char16_t, char, mbstate_t>)
FACET(utf32, ctype, Plain, "7codecvtIDic" STATE, codecvt<char32_t, char, mbstate_t>)
FACET(utf16_to_8, ctype, Plain, "7codecvtIDsDu" STATE, codecvt<char16_t, char8_t, mbstate_t>)
FACET(utf32_to_8, ctype, Plain, "7codecvtIDiDu" STATE, codecvt<char32_t, char8_t, mbstate_t>)
#pragma clang diagnostic pop

}  // namespace gpuc

const gpuc::Mask *std::ctype<char>::classic_table() noexcept { return gpuc::CLASSES.data(); }
