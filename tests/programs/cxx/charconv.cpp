// `to_chars` and `from_chars` give what the host's give, on seeded numbers.
// one-chip: its tables are large
// run:
// compare: host
#include <charconv>
#include <cstdio>
#include <initializer_list>

#include "random.h"

static Random draw{4};

// Writes a number with these settings, and reads it back.
template <class Number, class Read, class... Settings>
static void round_trip(Number value, Read how_to_read, Settings... settings) {
  char text[400];
  const int room = draw.below(8) == 0 ? draw.below(12) : sizeof text;
  const auto written = std::to_chars(text, text + room, value, settings...);
  if (written.ec != std::errc()) return void(std::printf("no room in %d\n", room));
  Number read = 0;
  const auto result = std::from_chars(text, written.ptr, read, how_to_read);
  std::printf("%.*s %a %d %d\n", int(written.ptr - text), text, double(read), int(result.ec), int(result.ptr - text));
}

template <class Real> static void round_trips(Real value) {
  using Format = std::chars_format;
  const Format formats[] = {Format::general, Format::fixed, Format::scientific, Format::hex};
  // The libraries write subnormal numbers in hexadecimal in different ways.
  const Format format = formats[draw.below(__builtin_isnormal(value) ? 4 : 3)];
  round_trip(value, Format::general);
  round_trip(value, format, format);
  round_trip(value, format, format, draw.below(25));
}

int main() {
  for (int round = 0; round < 80; round++) {
    const int base = 2 + draw.below(35);
    round_trip(draw.integer(), base, base);
    round_trips(draw.real());
    round_trips(float(draw.real()));
  }
  for (const char *text : {"", "-", "+1", " 1", "1e", "1e999", "1e-999", "nan", "-infinity", "0x10", ".5.5",
                           "9007199254740993", "9007199254740993.000000000000000000001"}) {
    double value = 7;
    const auto result = std::from_chars(text, text + std::strlen(text), value);
    std::printf("%s: %d %d %a\n", text, int(result.ec), int(result.ptr - text), result.ec == std::errc() ? value : 0);
  }
}
