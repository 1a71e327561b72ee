// Prints a digest of each 16-bit function and operator over all 65,536 first arguments. Before sm_80
// the compiler does much of this in float, and from sm_90 on all of it with instructions.
//
// build: -O2
// build: -O2 --offload-arch=sm_90 -DOPERATORS_ONLY
// one-chip: it holds every math function twice, as math/bits.c does
// run: --threads 256
// verify: half-bits
#include <gpuc/math/lists.h>
#include <gpuintrin.h>
#include <math.h>
#include <stdio.h>

#define BITS(x) __builtin_bit_cast(unsigned short, x)

static unsigned mix(unsigned x) { return x * 0x9e3779b1 ^ x * 0x85ebca6b >> 15; }

/* Takes the bits of the first argument. */
typedef unsigned short function(unsigned);

static unsigned total;

__attribute__((noinline)) static void report(const char *name, function *call, unsigned infinite) {
  unsigned sum = 0;
  for (unsigned index = __gpu_thread_id_x(); index < 65536; index += __gpu_num_threads_x()) {
    const unsigned bits = call(index);
    /* Chips differ in a NaN's sign and payload. */
    sum += mix(index << 16 | ((bits & 0x7fff) > infinite ? 0x7fff : bits));
  }
  __atomic_fetch_add(&total, sum, __ATOMIC_RELAXED);
  __gpu_sync_threads();
  if (__gpu_thread_id_x() == 0) printf("%s %08x\n", name, __atomic_exchange_n(&total, 0, __ATOMIC_RELAXED));
  __gpu_sync_threads();
}

/* `expression` can use x; y, which is near it half of the time; z; and `wide`, a double next to
 * the tie above x. */
#define DEFINE(T, S, name, expression)                                                              \
  static unsigned short name##_##S##_of(unsigned index) {                                           \
    const unsigned short near = index ^ mix(index) >> (index % 2 ? 16 : 22);                        \
    const T x = __builtin_bit_cast(T, (unsigned short)index), y = __builtin_bit_cast(T, near),      \
            z = __builtin_bit_cast(T, (unsigned short)(mix(index) >> 8));                           \
    const double tie = ((double)x + (double)__builtin_bit_cast(T, (unsigned short)(index ^ 1))) / 2; \
    const double wide = tie * (index % 3 == 0 ? 1 : index % 3 == 1 ? 1 + 0x1p-40 : 1 - 0x1p-40);    \
    (void)y, (void)z, (void)wide;                                                                   \
    return BITS((T)(expression));                                                                   \
  }
#define REPORT(T, S, name, expression) report(#name " " #S, name##_##S##_of, BITS((T)INFINITY));

#define OPERATORS(DO, T, S)                                                                            \
  DO(T, S, add, x + y) DO(T, S, sub, x - y) DO(T, S, mul, x * y) DO(T, S, div, x / y)                  \
  DO(T, S, less, x < y) DO(T, S, fused, __builtin_elementwise_fma(x, y, z))                            \
  DO(T, S, scale, __builtin_elementwise_ldexp(x, (int)(mix(index) >> 26) - 32))                        \
  DO(T, S, from_double, wide) DO(T, S, from_float, (float)tie)                                         \
  DO(T, S, from_int, (int)(index << 16 | index % 3) >> index % 32 / 8 * 5)                             \
  DO(T, S, from_long, (unsigned long)index << index % 49 | index % 2)                                  \
  DO(T, S, to_int, x > -1e9f && x < 1e9f ? (int)x % 100 : 0)                                           \
  DO(T, S, ceil, ceil##S(x)) DO(T, S, floor, floor##S(x)) DO(T, S, trunc, trunc##S(x))                 \
  DO(T, S, rint, rint##S(x)) DO(T, S, round, round##S(x))

#define CALL(DO, T, S, name) DO(T, S, name, name##S(x))
#define FUNCTIONS(DO, T, S)                                                                                     \
  DO(T, S, fma, fma##S(x, y, z))                                                                                \
  CALL(DO, T, S, fabs) CALL(DO, T, S, logb) CALL(DO, T, S, nearbyint) CALL(DO, T, S, roundeven)                 \
  CALL(DO, T, S, nextup) CALL(DO, T, S, nextdown)                                                               \
  DO(T, S, builtin_exp, __builtin_elementwise_exp(x)) DO(T, S, builtin_sqrt, __builtin_elementwise_sqrt(x))
#define ROUNDED(DO, name, count, f16_name, bf16_name, result) \
  DO(_Float16, f16, name, f16_name __GPUC_ARGUMENTS_##count) DO(__bf16, bf16, name, bf16_name __GPUC_ARGUMENTS_##count)
#define ROUNDED_DEFINE(...) ROUNDED(DEFINE, __VA_ARGS__)
#define ROUNDED_REPORT(...) ROUNDED(REPORT, __VA_ARGS__)

#ifdef OPERATORS_ONLY
#define ALL(DO) OPERATORS(DO, _Float16, f16) OPERATORS(DO, __bf16, bf16)
#else
#define ALL(DO)                                            \
  OPERATORS(DO, _Float16, f16) OPERATORS(DO, __bf16, bf16) \
  FUNCTIONS(DO, _Float16, f16) FUNCTIONS(DO, __bf16, bf16) __GPUC_EACH_ROUNDED(ROUNDED_##DO)
#endif

ALL(DEFINE)

int main(void) {
#ifdef OPERATORS_ONLY
  if (__gpu_thread_id_x() == 0) puts("operators only");
#endif
  ALL(REPORT)
}
