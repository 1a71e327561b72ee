// Streams, locales and errors give what the host's library gives, on seeded values and settings.
#include <cerrno>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <locale>
#include <sstream>
#include <system_error>

#include "random.h"

using std::cout, std::ios;

static Random draw{20};

static void choose_settings(std::ostream &out) {
  const ios::fmtflags bases[] = {ios::dec, ios::hex, ios::oct}, sides[] = {ios::left, ios::right, ios::internal};
  const ios::fmtflags notations[] = {{}, ios::fixed, ios::scientific, ios::fixed | ios::scientific};
  out.flags(bases[draw.below(3)]);
  out.setf(sides[draw.below(3)]);
  out.setf(notations[draw.below(4)]);
  for (auto flag : {ios::showbase, ios::showpoint, ios::showpos, ios::uppercase})
    if (draw.below(3) == 0) out.setf(flag);
  out << std::setprecision(draw.below(19));
  out << std::setfill("*0 ."[draw.below(4)]);
  out << std::setw(draw.below(30));
}

static void write_values() {
  for (int round = 0; round < 240; round++) {
    std::ostringstream out;
    choose_settings(out);
    switch (draw.below(8)) {
      case 0: out << short(draw.integer()); break;
      case 1: out << int(draw.integer()); break;
      case 2: out << draw.integer(); break;
      case 3: out << std::uint64_t(draw.integer()); break;
      case 4: out << std::string(draw.below(40), 's'); break;
      case 5: out << char('a' + draw.below(26)); break;
      default: out << draw.real();
    }
    cout << '[' << out.str() << "] " << out.tellp() << ' ' << out.width() << '\n';
  }
}

template <class Number> static void read_one(std::istream &in) {
  Number value = 1;
  in >> value;
  cout << value << ' ' << in.fail() << in.eof() << ' ';
  in.clear();
}

static void read_values() {
  cout << std::setprecision(17);
  for (int round = 0; round < 60; round++) {
    const auto base = draw.below(2) ? std::hex : std::dec;
    std::stringstream text;
    text << base << std::setprecision(1 + draw.below(17));
    text << std::uint64_t(draw.integer()) << "\t ";
    text << draw.below(100000) << '\n';
    text << draw.real() << (draw.below(2) ? "" : " z");
    read_one<long>(text), read_one<short>(text), read_one<double>(text), read_one<int>(text);
    cout << std::endl;
  }
}

static void use_files() {
  {
    std::ofstream out("numbers.txt");
    for (int line = 0; line < 700; line++) out << draw.below(1000000) << ',' << std::quoted("a \"b\"") << '\n';
  }
  std::fstream file("numbers.txt", ios::in | ios::out | ios::binary);
  for (int round = 0; round < 12; round++) {
    std::string text;
    file.seekp(draw.below(9000));
    file << '#';
    file.seekg(draw.below(9000));
    file.ignore(100, '\n');
    cout << file.gcount() << ' ';
    std::getline(file, text, ',');
    cout << text << ' ';
    file >> std::quoted(text);
    cout << text << ' ' << file.tellg() << '\n';
  }
  file.close();
  std::ifstream in("numbers.txt");
  unsigned digest = 0;
  for (std::istreambuf_iterator<char> at(in), end; at != end; ++at) digest = digest * 31 + *at;
  cout << digest << ' ' << std::remove("numbers.txt") << ' ' << std::ifstream("numbers.txt").fail() << '\n';
}

struct Swiss : std::numpunct<char> {
  char do_thousands_sep() const override { return '\''; }
  char do_decimal_point() const override { return ','; }
  std::string do_grouping() const override { return "\3"; }
};

static void use_locales() {
  const std::locale classic, swiss(classic, new Swiss);
  std::stringstream text("1'234,5");
  text.imbue(swiss);
  read_one<double>(text);
  const std::locale before = cout.imbue(swiss);
  cout << 1234567 << ' ' << 1234.5 << '\n';
  cout.imbue(before);
  std::locale::global(std::locale(classic, swiss, std::locale::numeric));
  cout << (std::ostringstream() << 7654321).str() << ' ' << 7654321 << ' ' << std::locale().name() << '\n';
  std::locale::global(classic);
  cout << classic.name() << (classic == std::locale("C")) << (classic == swiss) << std::toupper('q', classic) << '\n';

  const std::time_t moment = 1700000000;
  cout << std::put_time(std::gmtime(&moment), "%Y-%m-%d %H:%M:%S %a %b") << '\n';
}

// It reports what it is given, and has no buffer.
struct Shouting : std::streambuf {
  int overflow(int character) override { return std::putchar(std::toupper(character)); }
};

static void use_standard_streams() {
  int whole;
  double real;
  std::string word;
  std::cin >> whole >> real >> word >> std::ws;
  char start[4] = {};
  std::cin.read(start, 3);
  cout << whole << ' ' << real << ' ' << word << ' ' << start << std::cin.gcount() << char(std::cin.peek());
  std::printf("%c|", std::getchar());
  cout << std::cin.rdbuf() << std::boolalpha << (std::cin.tie() == &cout) << !(std::cin >> word) << '\n';

  Shouting shouting;
  std::streambuf *usual = cout.rdbuf(&shouting);
  cout << "through another buffer\n";
  cout.rdbuf(usual);
  std::ostream second(usual);
  second.copyfmt(cout);
  second << true << " on a second stream\n";
}

static void describe_errors() {
  const std::error_code code(ENOENT, std::generic_category());
  cout << code << ' ' << code.message() << ' ' << (code == std::errc::no_such_file_or_directory) << '\n';
  cout << std::system_error(EACCES, std::system_category(), "opening").what() << '\n';
}

int main() {
  write_values();
  read_values();
  use_files();
  use_locales();
  use_standard_streams();
  describe_errors();
}
