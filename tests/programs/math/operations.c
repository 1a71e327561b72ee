// Each way of asking for math, on values that the compiler cannot see. Prints only what is wrong.
//
// build: -O0
// build: -O2
// run:
#include <fenv.h>
#include <gpuc/math.h>
#include <stdio.h>
#include <tgmath.h>

static int failures;

#define CHECK(condition)                                                                           \
  ((condition) ? (void)0 : (void)(printf("line %d: %s\n", __LINE__, #condition), ++failures))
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
    CHECK(in_floats.x == single(0.1f) && in_floats.w == single(0.9f));                             \
    CHECK(in_doubles.x == wide(0.2) && in_doubles.y == wide(0.6));                                 \
    CHECK(__builtin_##name##f(HIDE(0.4f)) == single(0.4f));                                        \
    CHECK(__builtin_##name(HIDE(0.4)) == wide(0.4));                                               \
    CHECK(name##l(HIDE(0.4L)) == wide(0.4));                                                       \
  }

static void builtins_and_vectors(void) {
  CHECK_FORMS(sin) CHECK_FORMS(cos) CHECK_FORMS(tan) CHECK_FORMS(asin) CHECK_FORMS(acos)
  CHECK_FORMS(atan) CHECK_FORMS(sinh) CHECK_FORMS(cosh) CHECK_FORMS(tanh) CHECK_FORMS(exp)
  CHECK_FORMS(exp2) CHECK_FORMS(exp10) CHECK_FORMS(log) CHECK_FORMS(log2) CHECK_FORMS(log10)
  CHECK_FORMS(sqrt) CHECK_FORMS(round)

  doubles powers = __builtin_elementwise_pow(HIDE(((doubles){2, 9})), HIDE(((doubles){10, 0.5})));
  CHECK(powers.x == 1024 && powers.y == 3);
  doubles rests = __builtin_elementwise_fmod(HIDE(((doubles){1e22, -7})), HIDE(((doubles){3, 4})));
  CHECK(rests.x == 1 && rests.y == -3);
  CHECK(fmodf(HIDE(1e22f), HIDE(7.0f)) == (unsigned __int128)1e22f % 7);
  CHECK(__builtin_powi(HIDE(-3.0), HIDE(5)) == -243 && __builtin_powif(HIDE(2.0f), HIDE(-3)) == 0.125f);
  CHECK(atan2(HIDE(0.0), HIDE(-1.0)) == M_PI);
}

static void several_results(void) {
  double sine, cosine, whole;
  float sine_f, cosine_f, whole_f;
  int exponent;
  sincos(HIDE(2.0), &sine, &cosine);
  CHECK(sine == sin(HIDE(2.0)) && cosine == cos(HIDE(2.0)));
  __builtin_sincosf(HIDE(1e20f), &sine_f, &cosine_f);
  CHECK(sine_f == sin(HIDE(1e20f)) && cosine_f == cos(HIDE(1e20f)));
  __builtin_sincospi(HIDE(1.5), &sine, &cosine);
  CHECK(sine == -1 && cosine == 0);
  CHECK(modf(HIDE(-2.25), &whole) == -0.25 && whole == -2);
  CHECK(modff(HIDE(INFINITY), &whole_f) == 0 && whole_f == INFINITY);
  CHECK(frexp(HIDE(0x3p-1074), &exponent) == 0.75 && exponent == -1072);
  CHECK(frexp(HIDE(48.0f), &exponent) == 0.75f && exponent == 6);
  CHECK(remquo(HIDE(11.0), HIDE(3.0), &exponent) == -1 && exponent == 4);
  CHECK(lgamma_r(HIDE(-0.5), &exponent) > 1.265 && exponent == -1);
}

static void exact_results(void) {
  CHECK(ldexp(HIDE(1.25), HIDE(-1073)) == 0x2p-1074 && ldexp(HIDE(0x1p-149f), HIDE(276)) == 0x1p127f);
  CHECK(lround(HIDE(-2.5)) == -3 && llround(HIDE(0.49999997f)) == 0);
  CHECK(lrint(HIDE(2.5f)) == 2 && llrint(HIDE(0x1p62)) == 1ll << 62);
  CHECK(round(HIDE(0.49999999999999994)) == 0 && roundeven(HIDE(2.5)) == 2);
  CHECK(signbit(fminimum(HIDE(0.0), HIDE(-0.0))) && isnan(fmaximumf(HIDE(NAN), HIDE(1.0f))));
  CHECK(fmaximum_num(HIDE(NAN), HIDE(1.0)) == 1 && fmin(HIDE(NAN), HIDE(1.0f)) == 1);
  CHECK(fpclassify(HIDE(0x1p-140f)) == FP_SUBNORMAL && isnan(nan(HIDE((const char *)"7"))));
  CHECK(fadd(HIDE(1 + 0x1p-24), HIDE(0x1p-80)) == 1 + 0x1p-23f);
  CHECK(fegetround() == FE_TONEAREST && fesetround(FE_TONEAREST + 1) != 0 && math_errhandling == 0);
}

static void wide_integers(void) {
  __int128 big = ((__int128)1 << 100) + ((__int128)1 << 76) + 1;
  CHECK((float)HIDE(big) == 0x1p100f + 0x1p77f && (double)HIDE(-big) == -0x1p100 - 0x1p76);
  CHECK((float)HIDE(~(unsigned __int128)0) == INFINITY && (double)HIDE(~(unsigned __int128)0) == 0x1p128);
  CHECK((__int128)HIDE(-0x1.8p100) == -((__int128)3 << 99) && (__int128)HIDE(-7.9f) == -7);
  CHECK((unsigned __int128)HIDE(0x1p127) >> 127 == 1 && (unsigned __int128)HIDE(0x1p127f) >> 127 == 1);
}

static void complex_numbers(void) {
  CHECK(HIDE(1 + 2 * I) * HIDE(3 - I) == 5 + 5 * I && HIDE(5 + 5 * I) / HIDE(3 - I) == 1 + 2 * I);
  CHECK(HIDE(CMPLX(1e308, 1e308)) / HIDE(CMPLX(1e308, -1e308)) == I);
  CHECK(isinf(creal(HIDE(CMPLX(INFINITY, NAN)) * HIDE(CMPLX(2, 3)))));
  CHECK(isinf(cimag(HIDE(CMPLXF(INFINITY, NAN)) * HIDE(CMPLXF(2, 3)))));
  CHECK(sqrt(HIDE(CMPLX(-4, -0.0))) == -2 * I && sqrt(HIDE(CMPLXF(3, 4))) == 2 + I);
  CHECK(log(HIDE(CMPLXL(-1, 0))) == M_PI * I && fabs(HIDE(CMPLXF(3, 4))) == 5);
  CHECK(conj(HIDE(1 + I)) == 1 - I && carg(HIDE(CMPLX(0, 1))) == M_PI_2);
  CHECK(fabs(pow(HIDE(CMPLX(0, 1)), HIDE(CMPLX(2, 0))) + 1) < 1e-15);
  _Static_assert(sizeof exp(1.0f) == 4 && sizeof exp(1) == 8 && sizeof exp(I) == 8, "tgmath.h");
}

static int is_near(float got, double exact) { return fabs(got - exact) < 1e-5 * fabs(exact); }

static void fast_forms(void) {
  float x = HIDE(0.7f), sine, cosine;
  gpuc_fast_sincosf(x, &sine, &cosine);
  CHECK(is_near(sine, sin(0.7)) && is_near(cosine, cos(0.7)));
#define CHECK_FAST(name) CHECK(is_near(gpuc_fast_##name##f(x), name(0.7)));
  CHECK_FAST(sin) CHECK_FAST(cos) CHECK_FAST(tan) CHECK_FAST(exp) CHECK_FAST(exp2) CHECK_FAST(exp10)
  CHECK_FAST(log) CHECK_FAST(log2) CHECK_FAST(log10) CHECK_FAST(sqrt) CHECK_FAST(rsqrt)
  CHECK(is_near(gpuc_fast_powf(x, 2.5f), pow(0.7, 2.5)) && is_near(gpuc_fast_divf(3, x), 3 / 0.7));
}

int main(void) {
  builtins_and_vectors();
  several_results();
  exact_results();
  wide_integers();
  complex_numbers();
  fast_forms();
  return failures != 0;
}
