// The C++ headers that need no heap give what the host's library gives.
// build: -std=c++20
// host-build: -std=c++20
// one-chip: clang takes seconds over these headers
// run:
// compare: host
#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <complex>
#include <cstdio>
#include <iterator>
#include <limits>
#include <numeric>
#include <optional>
#include <random>
#include <ranges>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

// Keeps the work on the device, and away from the optimiser.
static volatile int three = 3;

[[gnu::noinline]] static void show(const char *header, std::initializer_list<double> values) {
  std::printf("%s:", header);
  for (double value : values) std::printf(" %.9g", value);
  std::printf("\n");
}

template <class... T> static void show(const char *header, T... values) { show(header, {double(values)...}); }

template <class T> static auto magnitude(T value) {
  if constexpr (std::is_floating_point_v<T>)
    return std::abs(value);
  else
    return std::make_unsigned_t<T>(value);
}

static void small_types() {
  show("type_traits", magnitude(-three), magnitude(-0.5f * three), sizeof(std::common_type_t<char, long>));

  using Float = std::numeric_limits<float>;
  show("limits", Float::epsilon() * three, Float::lowest() / three, Float::denorm_min() * three, Float::infinity(),
       std::numeric_limits<short>::min() + three);

  std::pair<int, float> left(int(three), 0.5f), right;
  std::swap(left, right);
  const int old = std::exchange(right.first, 9);
  show("utility", old, right.first, left < right, std::cmp_less(-three, 1u));

  auto row = std::tuple_cat(std::make_tuple(int(three), 2.5), std::make_tuple('a'));
  auto [count, weight, letter] = row;
  show("tuple", count, weight, letter, std::apply([](auto... each) { return (each * ...); }, row));

  std::optional<int> some = three, none;
  show("optional", some.value(), none.value_or(-1), none < some, some == 3);

  std::variant<int, double> either = int(three);
  if (three > 2) either = three / 4.0;
  show("variant", either.index(), std::visit([](auto value) { return value * 2.0; }, either));

  const unsigned word = 0x1400u * three;
  show("bit", std::popcount(word), std::countl_zero(word), std::rotr(word, 12), std::bit_ceil(word),
       std::bit_cast<unsigned>(float(three)));

  const std::complex<double> z(three, 4), quotient = z * z / std::complex<double>(1, -three), root = std::sqrt(z);
  show("complex", std::abs(z), quotient.real(), quotient.imag(), root.real(), root.imag(), std::norm(z));

  using namespace std::chrono;
  const auto start = steady_clock::now();
  show("chrono", duration_cast<seconds>(minutes(three)).count(), steady_clock::now() >= start,
       system_clock::to_time_t(system_clock::now()) > 1600000000);
}

static void sequences() {
  std::minstd_rand engine(three);
  std::array<int, 200> numbers;
  for (int &number : numbers) number = engine() % 1000;
  const int die = std::uniform_int_distribution(1, 6)(engine);
  show("random", numbers.front(), numbers.back(), die >= 1 && die <= 6);
  show("array", numbers.size(), numbers.at(three), std::get<7>(numbers));

  std::span<int> middle = std::span(numbers).subspan(three, 5);
  std::reverse(middle.begin(), middle.end());
  show("span", middle.front(), middle.size_bytes(), middle.last(2)[0], numbers[3]);

  std::sort(numbers.begin(), numbers.end());
  const auto end = std::unique(numbers.begin(), numbers.end());
  show("algorithm", end - numbers.begin(), numbers[100], *std::lower_bound(numbers.begin(), end, 500),
       std::is_sorted(numbers.begin(), end), std::clamp(three * 9, 0, 10));

  std::iota(middle.begin(), middle.end(), int(three));
  std::inclusive_scan(middle.begin(), middle.end(), middle.begin());
  show("numeric", middle.back(), std::accumulate(numbers.begin(), end, 0L), std::gcd(three * 28, 36));

  show("iterator", *std::next(numbers.rbegin(), 150 + three), std::distance(numbers.begin(), end));

  int sum = 0;
  for (int square : std::views::iota(0, three * 5) | std::views::filter([](int n) { return n % 2; }) |
                        std::views::transform([](int n) { return n * n; }))
    sum += square;
  show("ranges", sum, std::ranges::max(middle));

  std::string_view text = "one, two, three";
  text.remove_prefix(three);
  show("string_view", text.find("three"), text.rfind(','), text.substr(2, three) == "two", text.ends_with("ee"),
       text.compare(", twp") < 0);
}

int main() {
  small_types();
  sequences();
}
