// Runs NVIDIA's libdevice beside our math library. They share no code, and each is within a few
// ulp of the truth, so a wrongly simulated instruction shows as a disagreement.
//
// build: -O2 -fno-builtin -fno-unroll-loops {libdevice}
// nvidia-only: libdevice is for NVIDIA
// run:
// stdout-has: nextafter
#include <math.h>

#include "digest.h"

enum { CASES = 60 };

// The name, the interval, and a bound in ulp above the sum of the two libraries' errors.
#define UNARY(X)                                                                                   \
  X(sin, -1e9, 1e9, 4) X(cos, -100, 100, 4) X(tan, -1e6, 1e6, 6) X(asin, -1, 1, 4) X(acos, -1, 1, 4) \
  X(atan, -50, 50, 4) X(sinh, -30, 30, 5) X(cosh, -30, 30, 4) X(tanh, -5, 5, 4) X(asinh, -1e4, 1e4, 5) \
  X(acosh, 1, 1e4, 6) X(atanh, -1, 1, 5) X(exp, -80, 80, 4) X(exp2, -120, 120, 4) X(exp10, -30, 30, 4) \
  X(expm1, -3, 3, 3) X(log, 0, 1e5, 3) X(log2, 0, 10, 3) X(log10, 0, 1e9, 4) X(log1p, -1, 3, 3)    \
  X(sqrt, 0, 1e9, 2) X(cbrt, -1e9, 1e9, 3) X(erf, -4, 4, 4) X(erfc, -2, 8, 8) X(tgamma, 0, 30, 16) \
  X(lgamma, 3, 1e3, 8) X(floor, -99, 99, 0) X(ceil, -99, 99, 0) X(round, -99, 99, 0)               \
  X(rint, -99, 99, 0) X(logb, -1e9, 1e9, 0)
#define BINARY(X)                                                                                  \
  X(pow, 0, 15, 6) X(atan2, -9, 9, 5) X(hypot, -1e9, 1e9, 5) X(fmod, -1e9, 1e9, 0)                 \
  X(remainder, -1e9, 1e9, 0) X(fdim, -9, 9, 0) X(nextafter, -9, 9, 0)

#define DECLARE_UNARY(name, ...) double __nv_##name(double); float __nv_##name##f(float);
#define DECLARE_BINARY(name, ...) double __nv_##name(double, double); float __nv_##name##f(float, float);
UNARY(DECLARE_UNARY)
BINARY(DECLARE_BINARY)

// Half of the samples crowd towards the end of the interval that is nearer to zero.
HELPER double sample(double low, double high) {
  uint64_t bits = random_bits();
  double origin = low > 0 ? low : 0, offset = low + (high - low) * (double)(bits >> 11) * 0x1p-53 - origin;
  return origin + (bits & 1 ? offset : offset / (double)(1 << (bits >> 1 & 15)));
}

static int failures;

HELPER void compare(const char *name, double x, double y, double theirs, double ours, double tolerance) {
  if (theirs == ours || fabs(theirs - ours) <= tolerance * fabs(ours))
    return;
  printf("%s(%a, %a) is %a in libdevice and %a here\n", name, x, y, theirs, ours);
  failures++;
}

#define CHECK(name, low, high, ulp, ...)                                                           \
  for (int i = 0; i < CASES; i++) {                                                                \
    double x = sample(low, high), y = sample(low, high);                                           \
    compare(#name, x, y, __nv_##name(__VA_ARGS__), name(__VA_ARGS__), ulp * 0x1p-52);              \
    compare(#name "f", x, y, __nv_##name##f(__VA_ARGS__), name##f(__VA_ARGS__), ulp * 0x1p-23);    \
  }                                                                                                \
  puts(#name);
#define CHECK_UNARY(...) CHECK(__VA_ARGS__, x)
#define CHECK_BINARY(...) CHECK(__VA_ARGS__, x, y)

int main(void) {
  UNARY(CHECK_UNARY)
  BINARY(CHECK_BINARY)
  return failures != 0;
}
