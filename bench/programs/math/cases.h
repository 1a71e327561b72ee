/* What the math benchmarks compare with libdevice, and the ordinary inputs of each.
 *
 * CASES(CASE) calls CASE(name, type, ours, libdevice's, least x, greatest x, least y, greatest y),
 * where the two expressions use x and y. */
#ifndef CASES_H
#define CASES_H

#include <gpuc/math.h>
#include <math.h>

#define UNARY(CASE, name, low, high)                                                               \
  float __nv_##name##f(float);                                                                     \
  double __nv_##name(double);                                                                      \
  CASE(name##f, float, name##f(x), __nv_##name##f(x), low, high, 0, 0)                             \
  CASE(name, double, name(x), __nv_##name(x), low, high, 0, 0)

#define BINARY(CASE, name, ...)                                                                    \
  float __nv_##name##f(float, float);                                                              \
  double __nv_##name(double, double);                                                              \
  CASE(name##f, float, name##f(x, y), __nv_##name##f(x, y), __VA_ARGS__)                           \
  CASE(name, double, name(x, y), __nv_##name(x, y), __VA_ARGS__)

#define FAST(CASE, name, low, high)                                                                \
  float __nv_fast_##name(float);                                                                   \
  CASE(fast_##name, float, gpuc_fast_##name(x), __nv_fast_##name(x), low, high, 0, 0)

#define ROUNDED(CASE, type, name, low, high)                                                       \
  CASE(cr_##name, type, cr_##name(x), __nv_##name(x), low, high, 0, 0)

#define CASES(CASE)                                                                                \
  UNARY(CASE, sin, -10, 10)                                                                        \
  UNARY(CASE, cos, -10, 10)                                                                        \
  UNARY(CASE, tan, -10, 10)                                                                        \
  UNARY(CASE, exp, -10, 10)                                                                        \
  UNARY(CASE, exp2, -10, 10)                                                                       \
  UNARY(CASE, exp10, -10, 10)                                                                      \
  UNARY(CASE, expm1, -2, 2)                                                                        \
  UNARY(CASE, log, 0.01, 100)                                                                      \
  UNARY(CASE, log2, 0.01, 100)                                                                     \
  UNARY(CASE, log10, 0.01, 100)                                                                    \
  UNARY(CASE, log1p, -0.9, 2)                                                                      \
  UNARY(CASE, asin, -0.99, 0.99)                                                                   \
  UNARY(CASE, acos, -0.99, 0.99)                                                                   \
  UNARY(CASE, atan, -4, 4)                                                                         \
  UNARY(CASE, sinh, -4, 4)                                                                         \
  UNARY(CASE, cosh, -4, 4)                                                                         \
  UNARY(CASE, tanh, -4, 4)                                                                         \
  UNARY(CASE, asinh, -4, 4)                                                                        \
  UNARY(CASE, acosh, 1.01, 10)                                                                     \
  UNARY(CASE, atanh, -0.99, 0.99)                                                                  \
  UNARY(CASE, cbrt, -100, 100)                                                                     \
  UNARY(CASE, erf, -3, 3)                                                                          \
  BINARY(CASE, pow, 0.1, 10, -5, 5)                                                                \
  BINARY(CASE, atan2, -4, 4, -4, 4)                                                                \
  BINARY(CASE, hypot, -4, 4, -4, 4)                                                                \
  FAST(CASE, sinf, -3, 3)                                                                          \
  FAST(CASE, cosf, -3, 3)                                                                          \
  FAST(CASE, tanf, -1.5, 1.5)                                                                      \
  FAST(CASE, expf, -10, 10)                                                                        \
  FAST(CASE, exp10f, -10, 10)                                                                      \
  FAST(CASE, logf, 0.01, 100)                                                                      \
  FAST(CASE, log2f, 0.01, 100)                                                                     \
  FAST(CASE, log10f, 0.01, 100)                                                                    \
  FAST(CASE, tanhf, -4, 4)                                                                         \
  float __nv_fast_powf(float, float);                                                              \
  CASE(fast_powf, float, gpuc_fast_powf(x, y), __nv_fast_powf(x, y), 0.1, 10, -5, 5)               \
  /* libdevice has no such forms, so these stand beside its default ones. */                       \
  CASE(fast_erff, float, gpuc_fast_erff(x), __nv_erff(x), -3, 3, 0, 0)                             \
  ROUNDED(CASE, float, sinf, -10, 10)                                                              \
  ROUNDED(CASE, double, sin, -10, 10)                                                              \
  ROUNDED(CASE, float, expf, -10, 10)                                                              \
  ROUNDED(CASE, double, exp, -10, 10)                                                              \
  ROUNDED(CASE, float, logf, 0.01, 100)                                                            \
  ROUNDED(CASE, double, log, 0.01, 100)                                                            \
  CASE(cr_powf, float, cr_powf(x, y), __nv_powf(x, y), 0.1, 10, -5, 5)                             \
  /* What the rest cost without their function. */                                                 \
  CASE(nonef, float, x, x, 0, 1, 0, 0)                                                             \
  CASE(none, double, x, x, 0, 1, 0, 0)

/* The lanes of a warp cover the range, in another order for each stride, so that a function with
 * branches runs all of its common ones. */
static inline double spread(double low, double high, unsigned lane, unsigned stride) {
  return low + (high - low) * ((lane * stride % 32 + 0.3) / 32);
}

#endif
