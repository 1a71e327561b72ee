// Uses the parts of libc++ that the other programs leave out.
#include <any>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <locale>
#include <regex>
#include <sstream>

using namespace std;

template <class... Facet> static void look_for() { ((cout << has_facet<Facet>(locale::classic())), ...) << '\n'; }

template <class Char> static void look_for_facets_of() {
  look_for<collate<Char>, ctype<Char>, codecvt<Char, char, mbstate_t>, numpunct<Char>, num_get<Char>, num_put<Char>,
           moneypunct<Char, false>, moneypunct<Char, true>, money_get<Char>, money_put<Char>, time_get<Char>,
           time_put<Char>, messages<Char>>();
}

int main() {
  look_for_facets_of<char>();
  look_for_facets_of<wchar_t>();
  look_for<codecvt<char16_t, char, mbstate_t>, codecvt<char32_t, char, mbstate_t>,
           codecvt<char16_t, char8_t, mbstate_t>, codecvt<char32_t, char8_t, mbstate_t>>();

  const auto &classes = use_facet<ctype<char>>(locale::classic());
  using Is = ctype_base;
  for (auto mask : {Is::space, Is::print, Is::cntrl, Is::upper, Is::lower, Is::alpha, Is::digit, Is::punct, Is::xdigit,
                    Is::blank, Is::alnum, Is::graph}) {
    for (int character = 0; character < 256; character++) cout.put('0' + classes.is(mask, char(character)));
    cout << '\n';
  }

  tm date{};
  istringstream("Nov 14 2023") >> get_time(&date, "%b %d %Y");
  cout << date.tm_year << ' ' << date.tm_mon << ' ' << date.tm_mday << ' ' << put_money(1234.0) << '\n';

  const locale utf8("C.UTF-8");
  cout << isupper(L'É', utf8) << isupper(L'É', locale::classic()) << utf8.name() << '\n';
  {
    wofstream out;
    out.imbue(utf8);
    out.open("wide.txt");
    for (int line = 0; line < 900; line++) out << L"größe €\n";
  }
  wifstream in;
  in.imbue(utf8);
  in.open("wide.txt");
  unsigned digest = 0;
  for (wchar_t character; in.get(character);) digest = digest * 31 + character;
  cout << digest << ' ' << ifstream("wide.txt", ios::ate).tellg() << '\n';

  cout << regex_replace("one 22 three 4444", regex("([[:digit:]]+)"), "<$1>") << ' ' << any_cast<int>(any(7)) << '\n';
}
