// An index of one bit that is the same in all lanes, and a negative zero that is narrowed to a half.
// build: -O2
// run:
// compare: host
#include <stdio.h>

typedef long Pair __attribute__((vector_size(16)));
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
}
