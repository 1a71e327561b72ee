// The functions that Unix has and C does not. glibc's Bessel functions err by a few ulps, so their
// results are printed to fewer digits.
//
// build: -O2
// host-build: -O2
// run:
// compare: host
#include <math.h>
#include <stdio.h>

static volatile double points[] = {0, 1e-30, 0.3, 1, 2.5, 7.9, 8.1, 33.3, 150.5, 12345.678, 1e22, INFINITY};

int main(void) {
  for (unsigned i = 0; i < sizeof points / sizeof *points; i++) {
    const double x = points[i];
    printf("%g: %.11g %.11g %.11g %.11g\n", x, j0(x), j1(-x), y0(x), y1(x));
    printf("  %.4g %.4g %.4g %.4g\n", j0f(-x), j1f(x), y0f(x), y1f(x));
    for (int n = -3; n < 200; n += n < 3 ? 5 : 70)
      printf("  order %d: %.10g %.10g %.3g %.3g\n", n, jn(n, x), yn(n, x), jnf(n, x), ynf(n, x));
    const double log_gamma = lgamma(0.25 - x);
    printf("  %.11g %d", log_gamma, signgam);
    const float in_float = lgammaf(-0.75f - (float)x);
    printf(" %.4g %d\n", in_float, signgam);
    printf("  %a %a %a\n", drem(7.25, x + 1), scalb(x, -3), significand(x));
  }
}
