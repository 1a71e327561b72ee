// The C++ forms of the C headers, and `new`, give what the host's give.
// run:
// compare: host
#include <cassert>
#include <cctype>
#include <cerrno>
#include <cfenv>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <clocale>
#include <cmath>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <cuchar>
#include <cwchar>
#include <cwctype>
#include <initializer_list>
#include <new>

static void show(float x) { std::printf("float %.5g\n", x); }
static void show(double x) { std::printf("double %.10g\n", x); }
static void show(long double x) { std::printf("long double %.10g\n", double(x)); }
static void show(bool x) { std::printf("bool %d\n", x); }
static void show(int x) { std::printf("int %d\n", x); }
static void show(long x) { std::printf("long %ld\n", x); }

// A type with its own overload must not meet ours.
struct Dual {};
static int sin(Dual) { return 7; }

struct alignas(256) Shape {
  virtual ~Shape() = default;
  virtual int sides() const = 0;
};
struct Square : Shape {
  ~Square() override { std::puts("a square is destroyed"); }
  int sides() const override { return 4; }
};

int main() {
  volatile float f = 2.5f;
  volatile int n = 3;
  show(std::sqrt(f)), show(std::sqrt(n)), show(std::sqrt(2.0L)), show(std::lround(f)), show(std::ilogb(n));
  show(std::pow(f, f)), show(std::pow(f, n)), show(std::atan2(n, 1.0L)), show(std::fma(f, f, 1.0f));
  show(std::fma(f, n, 1)), show(std::hypot(2.0f, 3.0f, 6.0f)), show(std::ldexp(f, n)), show(std::scalbn(n, n));
  show(std::abs(-f)), show(std::abs(-n)), show(std::abs(-5L)), show(std::abs(-0.25)), show(std::div(7L, 2L).rem);
  show(std::isnan(f)), show(std::isinf(f / 0.0)), show(std::signbit(-n)), show(std::isless(f, n));
  show(std::fpclassify(f) == FP_NORMAL), show(std::isnan(std::nan("")));
  float whole;
  int exponent;
  show(std::modf(f, &whole)), show(std::frexp(f, &exponent)), show(std::remquo(n, f, &exponent));
  {
    using namespace std;
    show(sin(f)), show(sin(1.0)), show(sin(Dual()));
  }

  char text[] = "-12x";
  std::printf("%" PRId64 "\n", std::int64_t{-12});
  show(std::strtol(text, nullptr, 10)), show(int(std::strlen(text))), show(std::toupper(text[3]));
  show(int(std::wcslen(L"wide"))), show(std::iswalpha(L'w') != 0), show(std::difftime(5, 3));
  show(std::to_integer<int>(~std::byte{1} << 1));
  for (int value : {1, 2}) show(value);

  Shape *volatile shape = new Square;
  show(shape->sides()), show(reinterpret_cast<std::uintptr_t>(shape) % 256 == 0);
  delete shape;
  alignas(Square) unsigned char place[sizeof(Square)];
  (new (place) Square)->~Square();
  char *volatile too_much = new (std::nothrow) char[std::size_t{1} << 60];
  show(too_much == nullptr);
}
