// The 16-bit types in tests, in <cmath> and among threads, and the functions that bits.c leaves out.
// build: -D__CUDA_NO_HALF_CONVERSIONS__
// one-chip: bits.c covers what differs between chips
// run: -- --gtest_filter=Passing.*
// schedules: all
//
// run: -- --gtest_filter=Failing.*
// status: 1
// stdout-has: Which is: 0.0999756
// stdout-has: Which is: 0.100098
// stdout-has: Which is: (1, -2.5)
// stdout-has: a note on 0.333251953125
// stdout-has: evaluates to 1.5
// stdout-has: is 3 ulp, which exceeds 2
#include <gtest/gtest.h>
#include <hip/hip_bf16.h>

#include <limits>

static volatile float one = 1;

template <class T> static unsigned bits(T x) { return __builtin_bit_cast(unsigned short, x); }

TEST(Failing, ShowsValues) {
  EXPECT_EQ(_Float16(one / 10), __bf16(one / 10) + 0.0f);
  EXPECT_EQ(__float2bfloat16(one / 10), CUDART_ONE_BF16) << "a note on " << __float2half(one / 3);
  EXPECT_EQ(__floats2half2_rn(one, -2.5f), __half2());
  EXPECT_NEAR(__float2half(1.5f * one), 1, 0.25);
  EXPECT_ULP(__float2half(one), 1 + 3 / 1024.0, 2);
}

TEST(Passing, GlobalsStartWithTheirValues) {
  static volatile _Float16 half = 0.5, array[] = {1, 2};
  static volatile __bf16 bf16 = -3;
  EXPECT_TRUE(half == 0.5 && array[1] == 2 && bf16 == -3);
}

TEST(Passing, UlpsAreTheTypesOwn) {
  EXPECT_ULP(_Float16(one), 1 + 3 / 1024.0, 3);
  EXPECT_ULP(__float2bfloat16(-one), __float2half(-1 - 2 / 128.0f), 2);
  EXPECT_ULP(CUDART_NAN_FP16, NAN, 0);
  EXPECT_NEAR(hexp(__float2half(one)), M_E, __bf16(0.001));
}

TEST(Passing, CmathKeepsTheType) {
  using Half = std::numeric_limits<_Float16>;
  using Bf16 = std::numeric_limits<__bf16>;
  static_assert(Half::max() == __FLT16_MAX__ && Half::min() == __FLT16_MIN__ && Half::epsilon() == __FLT16_EPSILON__);
  static_assert(Half::digits10 == __FLT16_DIG__ && Half::max_digits10 == __FLT16_DECIMAL_DIG__);
  static_assert(Half::min_exponent10 == __FLT16_MIN_10_EXP__ && Half::max_exponent10 == __FLT16_MAX_10_EXP__);
  static_assert(Bf16::min() == FLT_MIN && Bf16::min_exponent10 == FLT_MIN_10_EXP && Bf16::max_exponent == FLT_MAX_EXP);

  const _Float16 four = 4 * one;
  enum { kNine = 9 };
  static_assert(__is_same(decltype(std::sqrt(four)), _Float16) && __is_same(decltype(std::log(__bf16())), __bf16));
  static_assert(__is_same(decltype(std::fmax(four, 2)), double) && __is_same(decltype(std::sqrt(kNine)), double));
  EXPECT_TRUE(std::sqrt(four) == 2 && std::abs(-four) == 4 && std::ldexp(four, -26) == Half::denorm_min());
  EXPECT_TRUE(std::fpclassify(_Float16(Half::min() / four)) == FP_SUBNORMAL && !std::isnormal(Bf16::denorm_min()));
  EXPECT_TRUE(std::isnan(Bf16::quiet_NaN()) && std::isinf(Half::infinity()) && std::isless(four, 5));
}

// `quiet` is the bit that makes a NaN quiet.
#define EXACT_FUNCTIONS(T, S, quiet)                                                                           \
  const T x = -6.5f * one, two = 2 * one;                                                                      \
  T out, nan = nan##S("5");                                                                                    \
  int count;                                                                                                   \
  EXPECT_TRUE(frexp##S(x, &count) == -0.8125 && count == 3 && ilogb##S(x) == 2 && llogb##S(x) == 2);           \
  EXPECT_TRUE(modf##S(x, &out) == -0.5 && out == -6 && fmod##S(x, two) == -0.5 && fdim##S(two, x) == 8.5);     \
  EXPECT_TRUE(lrint##S(x) == -6 && llrint##S(x) == -6 && lround##S(x) == -7 && llround##S(x) == -7);           \
  EXPECT_TRUE(fromfp##S(x, FP_INT_DOWNWARD, 4) == -7 && isnan##S(fromfp##S(x, FP_INT_UPWARD, 3)));             \
  EXPECT_TRUE(ufromfp##S(-x, FP_INT_TONEAREST, 3) == 6 && isnan##S(ufromfp##S(x, FP_INT_TONEAREST, 9)));       \
  EXPECT_TRUE(fmin##S(nan, x) == x && isnan##S(fminimum##S(nan, x)) && fmaximum_mag##S(two, x) == x);          \
  EXPECT_TRUE(bits(nextafter##S(x, two)) == bits(x) - 1 && bits(nexttoward##S(x, x - 1e-9)) == bits(x) + 1);   \
  EXPECT_TRUE(copysign##S(two, x) == -2 && totalorder##S(&x, &two) && !totalordermag##S(&x, &two));            \
  EXPECT_TRUE(getpayload##S(&nan) == 5 && getpayload##S(&x) == -1 && !issignaling##S(nan));                    \
  EXPECT_TRUE(!setpayloadsig##S(&nan, two) && issignaling##S(nan) && !canonicalize##S(&out, &nan));            \
  EXPECT_TRUE(bits(out) == (bits(T(INFINITY)) | quiet | 2) && setpayload##S(&out, quiet) && bits(out) == 0);   \
  EXPECT_TRUE(bits(S##add(one + 0.25 / quiet, 1e-300)) == bits(T(1)) + 1 && S##divf(one, 4) == 0.25)

TEST(Passing, ExactHalfFunctions) { EXACT_FUNCTIONS(_Float16, f16, 0x200); }
TEST(Passing, ExactBfloatFunctions) { EXACT_FUNCTIONS(__bf16, bf16, 0x40); }

static __half halves[3];
static __hip_bfloat16 bf16s[3];

TEST_GRID(Passing, ThreadsAdd, 2, 48);
TEST(Passing, ThreadsAdd) {
  __shared__ volatile __half staged[48];
  staged[threadIdx.x] = __int2half_rn(threadIdx.x % 3);
  __syncthreads();
  const __half step = staged[47 - threadIdx.x];
  atomicAdd(&halves[threadIdx.x % 3], step + __ldg(&step));
  atomicAdd(&bf16s[threadIdx.x % 3], __nv_bfloat16(step));
}
TEST_AFTER(Passing, ThreadsAdd) {
  for (int cell = 0; cell < 3; cell++)
    EXPECT_TRUE(__half2int_rn(halves[cell]) == 64 * (2 - cell) && int(bf16s[cell]) == 32 * (2 - cell));
}
