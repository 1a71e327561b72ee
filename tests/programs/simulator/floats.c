// Floating-point operations and conversions that IEEE 754 defines to the last bit.
//
// build: -O0
// build: -O2
// run:
// compare: host
#include "digest.h"

enum { CASES = 500 };

HELPER double random_real(void) {
  static const double specials[] = {0, 0.5, 1, 2.5, 0x1p-149, 0x1p-126, 0x1.fffffep127, 0x1p-1074,
                                    0x1p1023, 0x1p31, 65520, __builtin_inf(), __builtin_nan("")};
  uint64_t choice = random_bits();
  double sign = choice & 1 ? -1 : 1;
  if ((choice & 6) == 0)
    return sign * specials[(choice >> 8) % COUNT(specials)];
  return sign * (double)(random_bits() >> (choice >> 8 & 63)) / (double)(1ull << (choice >> 16 & 63));
}

// No sum takes a product, so no compiler can fuse the two.
#define DEFINE_TEST(name, Real, suffix)                                                            \
  static void name(void) {                                                                         \
    for (int i = 0; i < CASES; i++) {                                                              \
      Real a = (Real)random_real(), b = (Real)random_real(), c = (Real)random_real();              \
      absorb_real(a + b), absorb_real(a - b), absorb_real(a * b), absorb_real(a / b);              \
      absorb_real(1 / a), absorb_real(__builtin_fma##suffix(a, b, c));                             \
      absorb_real(__builtin_sqrt##suffix(__builtin_fabs##suffix(a)));                              \
    }                                                                                              \
    report(#Real " arithmetic");                                                                   \
    for (int i = 0; i < CASES; i++) {                                                              \
      Real a = (Real)random_real(), b = (Real)random_real();                                       \
      absorb(a < b), absorb(a >= b), absorb(a == b), absorb(!(a > b)), absorb_real(a < b ? a : b); \
      absorb(__builtin_isunordered(a, b)), absorb(__builtin_islessgreater(a, b));                  \
      absorb(__builtin_fpclassify(0, 1, 2, 3, 4, a));                                              \
      if (b == b)                                                                                  \
        absorb_real(__builtin_copysign##suffix(a, b));                                             \
      if (a != b)                                                                                  \
        absorb_real(__builtin_fmin##suffix(a, b)), absorb_real(__builtin_fmax##suffix(a, b));      \
    }                                                                                              \
    report(#Real " comparisons");                                                                  \
    for (int i = 0; i < CASES; i++) {                                                              \
      Real a = (Real)random_real(), size = __builtin_fabs##suffix(a);                              \
      absorb_real(__builtin_floor##suffix(a)), absorb_real(__builtin_ceil##suffix(a));             \
      absorb_real(__builtin_trunc##suffix(a)), absorb_real(__builtin_rint##suffix(a));             \
      absorb_real((float)a), absorb_real((_Float16)a);                                             \
      if (size < 0x1p7)                                                                            \
        absorb((int8_t)a), absorb((uint8_t)size);                                                  \
      if (size < 0x1p31)                                                                           \
        absorb((int32_t)a), absorb((uint32_t)(size * 2));                                          \
      if (size < 0x1p63)                                                                           \
        absorb((int64_t)a), absorb((uint64_t)(size * 2));                                          \
      uint64_t n = random_integer();                                                               \
      absorb_real((Real)n), absorb_real((Real)(int64_t)n), absorb_real((Real)(uint32_t)n);         \
      absorb_real((Real)(int32_t)n), absorb_real((Real)(int16_t)n), absorb_real((Real)(n & 1));    \
    }                                                                                              \
    report(#Real " conversions");                                                                  \
  }

DEFINE_TEST(singles, float, f)
DEFINE_TEST(doubles, double, )

static void halves(void) {
  for (int i = 0; i < CASES; i++) {
    _Float16 a = (_Float16)random_real(), b = (_Float16)random_real();
    // A store rounds away any wider precision that the compiler has used.
    volatile _Float16 results[] = {a + b, a - b, a * b, a / b, -a, (_Float16)(int16_t)random_integer()};
    for (unsigned j = 0; j < COUNT(results); j++)
      absorb_real(results[j]);
    absorb(a < b), absorb(a != b);
  }
  report("_Float16");
}

int main(void) { singles(), doubles(), halves(); }
