// An index of one bit that is the same in all lanes, and zeros whose signs must be kept.
// build: -O2
// run:
// compare: host
#include <stdio.h>

typedef long Pair __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(16)));
typedef _Float16 Halves __attribute__((vector_size(8)));
static volatile _Float16 zero = 0;
static volatile float negative = -3;

int main(int argc, char **argv) {
  (void)argv;
#pragma GCC unroll 1
  for (int index = 0; index <= argc; index++) {
    Pair pair = {9, 22};
    pair[index & 1] = 100 + argc;
    static volatile Pair seen;
    seen = pair;
    printf("%ld %ld\n", seen[0], seen[1]);
  }
  volatile _Float16 product = (_Float16)((float)zero * negative);
  printf("%g\n", (double)product);
  volatile Halves products = __builtin_convertvector((Floats){zero, 1, 2, zero} * negative, Halves);
  printf("%g %g\n", (double)products[1], (double)products[3]);
  static volatile float nothing;
  const float doubled = nothing * -2;
  products = ((Halves){0, 1, 0, 1} - (Halves){zero, zero, zero, zero}) * products;
  printf("%g %g %g\n", 0 - nothing, (doubled + 0) * negative, (double)products[0]);
  // These are the same in all lanes.
#pragma GCC unroll 1
  for (int index = 0; index <= argc; index++) {
    product = (_Float16)((float)index * -0.3f);
    printf("%g\n", (double)product);
  }
}
