// Measures each fast function against the double one, and prints its largest error as a share of
// the bound in docs/math.md. A function of two arguments gets one second argument for each first.
// It also checks the steps that the default functions take for a reciprocal and a root.
//
// nvidia-only: the bounds are NVIDIA's
// build: -O3
// build: -O3 --offload-arch=sm_75
// run: --threads 128 --blocks 2 -- 262147
// varies: the simulator's approximations are exact
// run: --threads 256 --blocks 2048 -- 1
// gpu-only: it tries all 2^32 floats
// varies: the simulator's approximations are exact
// run: --threads 256 --blocks 2048 -- 1
// gpu-only: it tries all 2^32 floats
// question: What share of its bound does each fast function's error reach?
#include <float.h>
#include <gpuc/math.h>
#include <gpuintrin.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* 2^-21.41 and 2^-21.19. */
#define SINE_ERROR 3.589e-7
#define COSINE_ERROR 4.181e-7

/* CUDA counts ulps from the nearest float, so a bound allows half an ulp more than it says. */
static double ulps(double count, double exact) { return ldexp(count + 0.5, ilogb(exact) - 23); }

static double log_error(float x, double near_one, double count, double exact) {
  return x >= 0.5 && x <= 2 ? near_one : ulps(count, exact);
}

static double tan_error(float x, double exact) {
  const double least_cosine = fmax(fabs(cos(x)) - COSINE_ERROR, 0);
  return (SINE_ERROR + fabs(exact) * COSINE_ERROR) / least_cosine + ulps(2, exact);
}

static double pow_error(float x, float y, double exact) {
  const double in_exponent = fabs(y) * log_error(x, 0x1p-22, 2, log2(x)) + fabs(y * log2(x)) * 0x1p-24;
  return exact * in_exponent * M_LN2 + ulps(2, exact);
}

static float reciprocal_by_steps(float x) {
  const float estimate = __nvvm_rcp_approx_ftz_f(x);
  return fmaf(estimate, fmaf(x, -estimate, 1), estimate);
}

static float root_by_steps(float x) {
  const float inverse = __nvvm_rsqrt_approx_ftz_f(x + FLT_MIN), estimate = x * inverse;
  return fmaf(fmaf(estimate, -estimate, x), inverse * 0.5f, estimate);
}

/* The call, where it applies, the exact value, and the bound. */
#define EACH(CASE)                                                                                 \
  CASE(gpuc_fast_sinf(x), fabs(x) <= M_PI, sin(x), SINE_ERROR)                                     \
  CASE(gpuc_fast_cosf(x), fabs(x) <= M_PI, cos(x), COSINE_ERROR)                                   \
  CASE(gpuc_fast_tanf(x), fabs(x) <= M_PI && fabs(exact) < 1e6, tan(x), tan_error(x, exact))       \
  CASE(gpuc_fast_exp2f(x), 1, exp2(x), ulps(2, exact))                                             \
  CASE(gpuc_fast_expf(x), 1, exp(x), ulps(2 + 1.173 * fabs(x), exact))                             \
  CASE(gpuc_fast_exp10f(x), 1, exp10(x), ulps(2 + 2.97 * fabs(x), exact))                          \
  CASE(gpuc_fast_log2f(x), 1, log2(x), log_error(x, 0x1p-22, 2, exact))                            \
  CASE(gpuc_fast_logf(x), 1, log(x), log_error(x, SINE_ERROR, 3, exact))                           \
  CASE(gpuc_fast_log10f(x), 1, log10(x), log_error(x, 0x1p-24, 3, exact))                          \
  CASE(gpuc_fast_powf(x, y), x > 0, pow(x, y), pow_error(x, y, exact))                             \
  CASE(gpuc_fast_divf(y, x), fabs(x) <= 0x1p126, y / (double)x, ulps(2, exact))                    \
  CASE(gpuc_fast_sqrtf(x), 1, sqrt(x), ulps(1, exact))                                             \
  CASE(gpuc_fast_rsqrtf(x), 1, rsqrt(x), ulps(2, exact))                                           \
  CASE(gpuc_fast_tanhf(x), 1, tanh(x), 0x1p-11 * fabs(exact))                                      \
  CASE(gpuc_fast_erff(x), 1, erf(x), 0x1p-10 * fabs(exact))                                        \
  CASE(reciprocal_by_steps(x), fabs(x) >= 0x1p-120 && fabs(x) <= 0x1p120, 1 / x, DBL_MIN)          \
  CASE(root_by_steps(x), x >= 0x1p-100, sqrtf(x), DBL_MIN)

#define NAME(call, ...) #call,
static const char *const names[] = {EACH(NAME)};
enum { COUNT = sizeof names / sizeof *names };

/* The bits of the largest share, and below them those of its argument. */
static uint64_t worst[COUNT];
static unsigned finished;

static float of_bits(uint32_t bits) { return __builtin_bit_cast(float, bits); }

/* Near the ends of the range, a result may flush or overflow within its bound. */
static int is_moderate(double value) { return fabs(value) > 2 * FLT_MIN && fabs(value) < FLT_MAX / 2; }

static void record(int index, uint32_t bits, float share) {
  const uint64_t mark = (uint64_t)__builtin_bit_cast(uint32_t, fabsf(share)) << 32 | bits;
  if (mark > __atomic_load_n(&worst[index], __ATOMIC_RELAXED))
    __atomic_fetch_max(&worst[index], mark, __ATOMIC_RELAXED);
}

int main(int argc, char **argv) {
  const uint64_t stride = atoi(argv[argc - 1]), threads = __gpu_num_blocks_x() * __gpu_num_threads_x();
  const uint64_t thread = __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
  for (uint64_t bits = thread * stride; bits <= UINT32_MAX; bits += threads * stride) {
    const float x = of_bits(bits), y = (int)(bits * 0x9e3779b9) * 0x1p-28f;
    int index = 0;
#define MEASURE(call, applies, value, bound)                                                       \
  if (isnormal(x)) {                                                                               \
    const double exact = value;                                                                    \
    if ((applies) && is_moderate(exact))                                                           \
      record(index, bits, (call - exact) / (bound));                                               \
    index++;                                                                                       \
  }
    EACH(MEASURE)
  }
  if (__atomic_add_fetch(&finished, 1, __ATOMIC_ACQ_REL) < threads)
    return 0;
  int status = 0;
  for (int index = 0; index < COUNT; index++) {
    const float share = of_bits(worst[index] >> 32);
    printf("%-24s %.4f at %a\n", names[index], share, of_bits(worst[index]));
    status |= !(share <= 1) || worst[index] == 0;
  }
  return status;
}
