// Each way of asking for math, on values that the compiler cannot see.
//
// build: -O0
// build: -O2
// run:
// varies: the summary names the device
// stdout-has: [  PASSED  ] 6 tests.
#include <fenv.h>
#include <gpuc/math.h>
#include <gpuc/test.h>
#include <tgmath.h>

#define HIDE(value) (*(volatile __typeof__(value) *)&(__typeof__(value)){value})

typedef float floats __attribute__((ext_vector_type(4)));
typedef double doubles __attribute__((ext_vector_type(2)));

/* A call through a pointer reaches the library without becoming an intrinsic. */
#define CHECK_FORMS(name)                                                                          \
  {                                                                                                \
    float (*volatile single)(float) = name##f;                                                     \
    double (*volatile wide)(double) = (name);                                                      \
    floats in_floats = __builtin_elementwise_##name(HIDE(((floats){0.1f, 0.3f, 0.7f, 0.9f})));     \
    doubles in_doubles = __builtin_elementwise_##name(HIDE(((doubles){0.2, 0.6})));                \
    EXPECT_TRUE(in_floats.x == single(0.1f) && in_floats.w == single(0.9f));                       \
    EXPECT_TRUE(in_doubles.x == wide(0.2) && in_doubles.y == wide(0.6));                           \
    EXPECT_TRUE(__builtin_##name##f(HIDE(0.4f)) == single(0.4f));                                  \
    EXPECT_TRUE(__builtin_##name(HIDE(0.4)) == wide(0.4));                                         \
    EXPECT_TRUE(name##l(HIDE(0.4L)) == wide(0.4));                                                 \
  }

TEST(Math, BuiltinsAndVectors) {
  CHECK_FORMS(sin) CHECK_FORMS(cos) CHECK_FORMS(tan) CHECK_FORMS(asin) CHECK_FORMS(acos)
  CHECK_FORMS(atan) CHECK_FORMS(sinh) CHECK_FORMS(cosh) CHECK_FORMS(tanh) CHECK_FORMS(exp)
  CHECK_FORMS(exp2) CHECK_FORMS(exp10) CHECK_FORMS(log) CHECK_FORMS(log2) CHECK_FORMS(log10)
  CHECK_FORMS(sqrt) CHECK_FORMS(round)

  doubles powers = __builtin_elementwise_pow(HIDE(((doubles){2, 9})), HIDE(((doubles){10, 0.5})));
  EXPECT_TRUE(powers.x == 1024 && powers.y == 3);
  doubles rests = __builtin_elementwise_fmod(HIDE(((doubles){1e22, -7})), HIDE(((doubles){3, 4})));
  EXPECT_TRUE(rests.x == 1 && rests.y == -3);
  EXPECT_TRUE(fmodf(HIDE(1e22f), HIDE(7.0f)) == (unsigned __int128)1e22f % 7);
  EXPECT_TRUE(__builtin_powi(HIDE(-3.0), HIDE(5)) == -243 && __builtin_powif(HIDE(2.0f), HIDE(-3)) == 0.125f);
  EXPECT_TRUE(atan2(HIDE(0.0), HIDE(-1.0)) == M_PI);
}

TEST(Math, SeveralResults) {
  double sine, cosine, whole;
  float sine_f, cosine_f, whole_f;
  int exponent;
  sincos(HIDE(2.0), &sine, &cosine);
  EXPECT_TRUE(sine == sin(HIDE(2.0)) && cosine == cos(HIDE(2.0)));
  __builtin_sincosf(HIDE(1e20f), &sine_f, &cosine_f);
  EXPECT_TRUE(sine_f == sin(HIDE(1e20f)) && cosine_f == cos(HIDE(1e20f)));
  __builtin_sincospi(HIDE(1.5), &sine, &cosine);
  EXPECT_TRUE(sine == -1 && cosine == 0);
  EXPECT_TRUE(modf(HIDE(-2.25), &whole) == -0.25 && whole == -2);
  EXPECT_TRUE(modff(HIDE(INFINITY), &whole_f) == 0 && whole_f == INFINITY);
  EXPECT_TRUE(frexp(HIDE(0x3p-1074), &exponent) == 0.75 && exponent == -1072);
  EXPECT_TRUE(frexp(HIDE(48.0f), &exponent) == 0.75f && exponent == 6);
  EXPECT_TRUE(remquo(HIDE(11.0), HIDE(3.0), &exponent) == -1 && exponent == 4);
  EXPECT_TRUE(lgamma_r(HIDE(-0.5), &exponent) > 1.265 && exponent == -1);
}

TEST(Math, ExactResults) {
  EXPECT_TRUE(ldexp(HIDE(1.25), HIDE(-1073)) == 0x2p-1074 && ldexp(HIDE(0x1p-149f), HIDE(276)) == 0x1p127f);
  EXPECT_TRUE(lround(HIDE(-2.5)) == -3 && llround(HIDE(0.49999997f)) == 0);
  EXPECT_TRUE(lrint(HIDE(2.5f)) == 2 && llrint(HIDE(0x1p62)) == 1ll << 62);
  EXPECT_TRUE(round(HIDE(0.49999999999999994)) == 0 && roundeven(HIDE(2.5)) == 2);
  EXPECT_TRUE(signbit(fminimum(HIDE(0.0), HIDE(-0.0))) && isnan(fmaximumf(HIDE(NAN), HIDE(1.0f))));
  EXPECT_TRUE(fmaximum_num(HIDE(NAN), HIDE(1.0)) == 1 && fmin(HIDE(NAN), HIDE(1.0f)) == 1);
  EXPECT_TRUE(fpclassify(HIDE(0x1p-140f)) == FP_SUBNORMAL && isnan(nan(HIDE((const char *)"7"))));
  EXPECT_TRUE(fadd(HIDE(1 + 0x1p-24), HIDE(0x1p-80)) == 1 + 0x1p-23f);
  EXPECT_TRUE(fegetround() == FE_TONEAREST && fesetround(FE_TONEAREST + 1) != 0 && math_errhandling == 0);
}

TEST(Math, WideIntegers) {
  __int128 big = ((__int128)1 << 100) + ((__int128)1 << 76) + 1;
  EXPECT_TRUE((float)HIDE(big) == 0x1p100f + 0x1p77f && (double)HIDE(-big) == -0x1p100 - 0x1p76);
  EXPECT_TRUE((float)HIDE(~(unsigned __int128)0) == INFINITY && (double)HIDE(~(unsigned __int128)0) == 0x1p128);
  EXPECT_TRUE((__int128)HIDE(-0x1.8p100) == -((__int128)3 << 99) && (__int128)HIDE(-7.9f) == -7);
  EXPECT_TRUE((unsigned __int128)HIDE(0x1p127) >> 127 == 1 && (unsigned __int128)HIDE(0x1p127f) >> 127 == 1);
}

TEST(Math, ComplexNumbers) {
  EXPECT_TRUE(HIDE(1 + 2 * I) * HIDE(3 - I) == 5 + 5 * I && HIDE(5 + 5 * I) / HIDE(3 - I) == 1 + 2 * I);
  EXPECT_TRUE(HIDE(CMPLX(1e308, 1e308)) / HIDE(CMPLX(1e308, -1e308)) == I);
  EXPECT_TRUE(isinf(creal(HIDE(CMPLX(INFINITY, NAN)) * HIDE(CMPLX(2, 3)))));
  EXPECT_TRUE(isinf(cimag(HIDE(CMPLXF(INFINITY, NAN)) * HIDE(CMPLXF(2, 3)))));
  EXPECT_TRUE(sqrt(HIDE(CMPLX(-4, -0.0))) == -2 * I && sqrt(HIDE(CMPLXF(3, 4))) == 2 + I);
  EXPECT_TRUE(log(HIDE(CMPLXL(-1, 0))) == M_PI * I && fabs(HIDE(CMPLXF(3, 4))) == 5);
  EXPECT_TRUE(conj(HIDE(1 + I)) == 1 - I && carg(HIDE(CMPLX(0, 1))) == M_PI_2);
  EXPECT_TRUE(fabs(pow(HIDE(CMPLX(0, 1)), HIDE(CMPLX(2, 0))) + 1) < 1e-15);
  _Static_assert(sizeof exp(1.0f) == 4 && sizeof exp(1) == 8 && sizeof exp(I) == 8, "tgmath.h");
}

static int is_near(float got, double exact) { return fabs(got - exact) < 1e-5 * fabs(exact); }

TEST(Math, FastForms) {
  float x = HIDE(0.7f), sine, cosine;
  gpuc_fast_sincosf(x, &sine, &cosine);
  EXPECT_TRUE(is_near(sine, sin(0.7)) && is_near(cosine, cos(0.7)));
#define CHECK_FAST(name) EXPECT_TRUE(is_near(gpuc_fast_##name##f(x), name(0.7)));
  CHECK_FAST(sin) CHECK_FAST(cos) CHECK_FAST(tan) CHECK_FAST(exp) CHECK_FAST(exp2) CHECK_FAST(exp10)
  CHECK_FAST(log) CHECK_FAST(log2) CHECK_FAST(log10) CHECK_FAST(sqrt) CHECK_FAST(rsqrt)
  EXPECT_TRUE(is_near(gpuc_fast_powf(x, 2.5f), pow(0.7, 2.5)) && is_near(gpuc_fast_divf(3, x), 3 / 0.7));
}
