// With its flag, the standard names give the nearest result: in a call, through a pointer, and where
// the arguments are constants. Each argument is so near a tie that it takes the slower stage. The
// results are mpmath's, at 1,200 bits.
//
// build: -O2 -fgpu-correctly-rounded-math
// run:
// stdout: 0 wrong
#include <gpuc/math/lists.h>
#include <math.h>
#include <stdio.h>

static int wrong;

__attribute__((noinline)) static void compare(const char *what, double got, double nearest) {
  if (got != nearest)
    wrong += printf("%s is %a, not %a\n", what, got, nearest) > 0;
}

#define CHECK(type, name, count, nearest, ...)                                                     \
  {                                                                                                \
    volatile type arguments[2] = {__VA_ARGS__};                                                    \
    __attribute__((unused)) const type x = arguments[0], y = arguments[1];                         \
    __typeof__(name) *volatile pointer = name;                                                     \
    compare(#name, name __GPUC_ARGUMENTS_##count, nearest);                                        \
    compare("*" #name, pointer __GPUC_ARGUMENTS_##count, nearest);                                 \
    compare(#name " of a constant", name(__VA_ARGS__), nearest);                                   \
  }

/* The default functions give other bits for some of these. */
static void check_other_names(void) {
  for (volatile double x = 0.7; x < 0.9; x += 0.0037) {
    double sine, cosine;
    sincos(x, &sine, &cosine);
    compare("sincos", sine, sinl(x)), compare("sincos", cosine, cos(x));
    compare("expl", expl(x), exp(x));
    float sine_f, cosine_f;
    sincosf(x, &sine_f, &cosine_f);
    compare("sincosf", sine_f, sinf(x)), compare("sincosf", cosine_f, __builtin_cosf(x));
    // The optimiser may rewrite these as exponentials.
    volatile float eight = 8;
    compare("powf of 8", powf(8, x), powf(eight, x));
  }
}

int main(void) {
  CHECK(float, sinf, 1, 0x1.c5b4acp-3, 0x1.e35bc6p+7)
  CHECK(float, cosf, 1, -0x1.50f40ep-2, 0x1.6f1b7p+5)
  CHECK(float, tanf, 1, 0x1.453662p+0, 0x1.02e9bap+2)
  CHECK(float, expf, 1, 0x1.fa6636p-22, -0x1.d2259ap+3)
  CHECK(float, exp2f, 1, 0x1.00177cp+0, 0x1.0f0af8p-11)
  CHECK(float, exp10f, 1, 0x1.8c880cp+52, 0x1.fafecp+3)
  CHECK(float, expm1f, 1, 0x1.4ab7a6p-11, 0x1.4a9cf4p-11)
  CHECK(float, sinhf, 1, 0x1.250bfep-11, 0x1.250bfep-11)
  CHECK(float, coshf, 1, 0x1.00628ap+0, 0x1.c12a5p-5)
  CHECK(float, logf, 1, 0x1.1fcbcep+1, 0x1.2f1fd6p+3)
  CHECK(float, log10f, 1, 0x1.cbd0fap+0, 0x1.f451d2p+5)
  CHECK(float, log1pf, 1, 0x1.a1ece2p-4, 0x1.b7fd86p-4)
  CHECK(float, acoshf, 1, 0x1.e8670ep+1, 0x1.6b6ca6p+4)
  CHECK(float, asinhf, 1, 0x1.5512b2p+0, 0x1.c3523ep+0)
  CHECK(float, asinf, 1, 0x1.cced1cp-4, 0x1.cbf43cp-4)
  CHECK(float, acosf, 1, 0x1.920f6ap+0, 0x1.04c444p-12)
  CHECK(float, atanhf, 1, 0x1.713746p-12, 0x1.713744p-12)
  CHECK(float, atanf, 1, 0x1.1a6386p-4, 0x1.1ad646p-4)
  CHECK(float, erff, 1, 0x1.b35e28p-13, 0x1.81d5acp-13)
  CHECK(double, exp, 1, 0x1.6630892145bdp-816, -0x1.1aa2d7eb73b66p+9)
  CHECK(double, exp2, 1, 0x1.e75175719155bp+20, 0x1.4edc09ce44bfdp+4)
  CHECK(double, log, 1, -0x1.63e0423360f6fp+9, 0x0.08ee71b6b969cp-1022)
  CHECK(double, log2, 1, 0x1.6b9e85b20acb8p+1, 0x1.ca7fc7966d726p+2)
  CHECK(double, sin, 1, -0x1.d01e49d140b22p-1, -0x1.22871e5547e18p+0)
  CHECK(double, sin, 1, 0x1.e999436dca56bp-1, 0x1.7a97994ce0ad4p+1019)
  CHECK(double, cos, 1, 0x1.d3fd97c7629b3p-1, 0x1.cb447b6824db9p+19)
  CHECK(double, cos, 1, 0x1.ebbb4cd88cf5ep-1, -0x1.56fd0f2caf888p+48)
  CHECK(float, powf, 2, 0x1.921ad6p-31, 0x1.61ce28p-80, 0x1.86bde4p-2)
  CHECK(float, powf, 2, -0x1.0303p+24, -0x1.01p+8, 0x1.8p+1)
  CHECK(float, atan2f, 2, 0x1p-149, 0x1.8p-147, 0x1p+2)
  CHECK(float, hypotf, 2, 0x1.95c186p+17, 0x1.95c184p+17, 0x1.c7caf2p+5)
  CHECK(double, exp2, 1, 0, -0x1.0ccp+10)
  CHECK(double, exp, 1, 0x1.0000000000001p+0, 0x1p-53)
  check_other_names();
  printf("%d wrong\n", wrong);
}
