// Prints a digest of each function's results on fixed inputs. The host build must give the same,
// also where the program around the calls fuses and approximates its own arithmetic.
//
// build: -O2
// build: -O3 -ffp-contract=fast -fgpu-approx-div -freciprocal-math
// run: --threads 256
// verify: math-bits
#include <gpuc/math.h>
#include <gpuc/math/lists.h>
#include <gpuintrin.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

#define INPUTS 8192

/* Arguments and results that are smaller than this are left out. */
#ifndef LEAST
#define LEAST 0
#endif

static uint64_t mix(uint64_t x) {
  x = (x ^ x >> 31) * 0x9e3779b97f4a7c15;
  x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9;
  return x ^ x >> 32;
}

/* Each run of 32 inputs is of one kind, so that a warp mostly stays together: any bits, the least
 * and the greatest exponents, numbers of few bits, and ordinary ones. */
static uint64_t input(unsigned index, unsigned salt, int fraction_bits, int bias) {
  uint64_t random = mix(2 * index + salt + 1), fraction = random & ((1ull << fraction_bits) - 1);
  uint64_t pick = random >> 52 & 2047, sign = random >> 63, top = 2 * bias + 1, exponent;
  unsigned kind = index / 32 % 8;
  if (kind == 0) {
    exponent = pick & top;
  } else if (kind == 1) {
    exponent = pick % 4 == 0 ? top - pick / 4 % 2 : pick / 4 % 3;
  } else {
    exponent = kind < 5 ? bias - 8 + pick % 19 : bias - 2 + pick % 4;
  }
  if (kind == 2 || (kind == 1 && index % 2)) {
    fraction &= 1ull << (fraction_bits - 1);
  }
  return (sign * (top + 1) + exponent) << fraction_bits | fraction;
}

static float input_float(unsigned index, unsigned salt) {
  return __builtin_bit_cast(float, (uint32_t)input(index, salt, 23, 127));
}

static double input_double(unsigned index, unsigned salt) {
  return __builtin_bit_cast(double, input(index, salt, 52, 1023));
}

/* Chips differ in a NaN's sign and payload. */
static uint64_t digest(unsigned index, double x, double y, double result) {
  int left_out = isnan(result) || fabs(x) < LEAST || fabs(y) < LEAST || fabs(result) < LEAST;
  return mix((left_out ? 1 : __builtin_bit_cast(uint64_t, result)) + mix(index));
}

static unsigned long long total;

static void report(const char *name, uint64_t sum) {
  __atomic_fetch_add(&total, sum, __ATOMIC_RELAXED);
  __gpu_sync_threads();
  if (__gpu_thread_id_x() == 0) {
    printf("%s %016llx\n", name, __atomic_exchange_n(&total, 0, __ATOMIC_RELAXED));
  }
  __gpu_sync_threads();
}

#define DEFINE(type, name, count)                                                                  \
  __attribute__((noinline)) static void check_##name(void) {                                       \
    uint64_t sum = 0;                                                                              \
    for (unsigned i = __gpu_thread_id_x(); i < INPUTS; i += __gpu_num_threads_x()) {               \
      type x = input_##type(i, 0), y = input_##type(i, 1);                                         \
      __attribute__((unused)) int n = i % 13 - 3;                                                  \
      sum += digest(i, x, y, name __GPUC_ARGUMENTS_##count);                                       \
    }                                                                                              \
    report(#name, sum);                                                                            \
  }

/* Each is made into a definition here, and into a call in `main`. */
#define BOTH(name, count, ...) CHECK(float, name##f, count) CHECK(double, name, count)
#define CORRECTLY_ROUNDED(name, count, ...) CHECK(float, cr_##name##f, count)
#define IN_DOUBLE(name, count, ...) CHECK(double, cr_##name, count)
#define ALL                                                                                        \
  __GPUC_EACH_ROUNDED(BOTH) __GPUC_EACH_SPECIAL(BOTH)                                              \
  __GPUC_EACH_CORRECTLY_ROUNDED(CORRECTLY_ROUNDED)                                                 \
  __GPUC_EACH_CORRECTLY_ROUNDED_IN_DOUBLE(IN_DOUBLE)                                               \
  BOTH(round, 1, ) BOTH(rint, 1, ) BOTH(floor, 1, ) BOTH(logb, 1, )                                \
  BOTH(fmod, 2, ) BOTH(remainder, 2, ) BOTH(fminimum, 2, )

#define CHECK DEFINE
ALL
#undef CHECK

int main(void) {
#ifdef FLUSHES
  volatile float least_normal = 0x1p-126f;
  if (__builtin_bit_cast(uint32_t, least_normal / 2) != 0)
    return 1;
#endif
#define CHECK(type, name, count) check_##name();
  ALL
}
