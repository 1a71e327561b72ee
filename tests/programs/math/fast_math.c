// Under -ffast-math the float functions are approximate, and the others keep their bits.
//
// build: -O3 -ffast-math
// run: --threads 64
#include <gpuc/math.h>
#include <gpuintrin.h>
#include <math.h>
#include <stdio.h>

static volatile double step = 0.0151;

/* A call through a pointer is to the library's own code, which no flag of this file touches. */
#define COMPARE(type, name, reference)                                                             \
  {                                                                                                \
    type (*volatile library)(type) = reference;                                                    \
    volatile type in_line = name((type)x);                                                         \
    if (in_line != library((type)x))                                                               \
      wrong = printf(#name "(%a)\n", x);                                                           \
  }
#define KEEPS(name) COMPARE(double, name, name)
#define KEEPS_IN_FLOAT(name) COMPARE(float, name, name)
#define IS_FAST(name) COMPARE(float, name, gpuc_fast_##name)

int main(void) {
  volatile double x = (__gpu_thread_id_x() + 1) * step;
  int wrong = 0;
  KEEPS(sin) KEEPS(cos) KEEPS(tan) KEEPS(exp) KEEPS(expm1) KEEPS(log) KEEPS(log2) KEEPS(log1p)
  KEEPS(asin) KEEPS(atan) KEEPS(sinh) KEEPS(tanh) KEEPS(atanh) KEEPS(cbrt) KEEPS(erf) KEEPS(tgamma)
  KEEPS_IN_FLOAT(sinhf) KEEPS_IN_FLOAT(atanf) KEEPS_IN_FLOAT(cr_expf) KEEPS(cr_exp) KEEPS(cr_sin)
  IS_FAST(sinf) IS_FAST(cosf) IS_FAST(tanf) IS_FAST(expf) IS_FAST(exp2f) IS_FAST(exp10f)
  IS_FAST(logf) IS_FAST(log2f) IS_FAST(log10f) IS_FAST(sqrtf) IS_FAST(rsqrtf)
  IS_FAST(tanhf) IS_FAST(erff)
  return wrong != 0;
}
