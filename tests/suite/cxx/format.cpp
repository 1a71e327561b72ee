// Prints seeded values with seeded specifications.
#include <cstdio>
#include <format>
#include <print>
#include <string>

#include "random.h"

static Random draw{23};

static std::string one_of(std::initializer_list<const char *> choices) {
  return choices.begin()[draw.below(choices.size())];
}

static std::string specification(bool is_number, bool has_precision, std::initializer_list<const char *> types) {
  std::string text = "{:" + one_of({"", "", "<", "*^", "_>"});
  if (is_number) {
    text += one_of({"", "+", " "});
    text += one_of({"", "", "#"});
    text += one_of({"", "", "0"});
  }
  if (draw.below(2)) text += std::to_string(1 + draw.below(30));
  if (has_precision && draw.below(2)) text += "." + std::to_string(1 + draw.below(20));
  return text + one_of(types) + "}";
}

static void show(const std::string &format, auto value) {
  std::println("{} [{}]", format, std::vformat(format, std::make_format_args(value)));
}

struct Point {
  int x, y;
};
template <> struct std::formatter<Point> : std::formatter<int> {
  auto format(Point it, auto &context) const {
    context.advance_to(std::formatter<int>::format(it.x, context));
    return std::format_to(context.out(), "/{}", it.y);
  }
};

int main() {
  for (int round = 0; round < 60; round++) {
    std::string format = specification(true, false, {"", "b", "o", "d", "x", "X"});
    show(format, draw.integer());
    format = specification(true, true, {"", "e", "E", "f", "g", "a"});
    show(format, draw.real());
    show(specification(false, true, {"", "s"}), "déjà vu, and some more");
  }
  std::print(stdout, "{:#06x} {:>6} {} {:?}\n", Point{255, 1}, true, 0.1f, "a\tb");
}
