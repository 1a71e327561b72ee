/* The C half of complex.h, so that clang decides how each target passes a _Complex. The work is
 * done in double, behind the functions of complex.rs. */
#include <complex.h>
#include <math.h>

#define UNARY(name)                                                                                \
  void __gpuc_##name(double, double, double out[2]);                                               \
  double complex name(double complex z) {                                                          \
    double out[2];                                                                                 \
    __gpuc_##name(__real__ z, __imag__ z, out);                                                    \
    return CMPLX(out[0], out[1]);                                                                  \
  }                                                                                                \
  float complex name##f(float complex z) { return name(z); }                                       \
  long double complex name##l(long double complex z) { return name(z); }

UNARY(cacos)
UNARY(cacosh)
UNARY(casin)
UNARY(casinh)
UNARY(catan)
UNARY(catanh)
UNARY(ccos)
UNARY(ccosh)
UNARY(cexp)
UNARY(clog)
UNARY(cproj)
UNARY(csin)
UNARY(csinh)
UNARY(csqrt)
UNARY(ctan)
UNARY(ctanh)

typedef void binary_function(double, double, double, double, double out[2]);
binary_function __gpuc_cmul, __gpuc_cdiv, __gpuc_cpow;

static double complex binary(binary_function *function, double complex z, double complex w) {
  double out[2];
  function(__real__ z, __imag__ z, __real__ w, __imag__ w, out);
  return CMPLX(out[0], out[1]);
}

/* What clang calls for the operators * and /. */
#define OPERATORS(real, multiply, divide)                                                          \
  real complex multiply(real a, real b, real c, real d) {                                          \
    return binary(__gpuc_cmul, CMPLX(a, b), CMPLX(c, d));                                          \
  }                                                                                                \
  real complex divide(real a, real b, real c, real d) {                                            \
    return binary(__gpuc_cdiv, CMPLX(a, b), CMPLX(c, d));                                          \
  }

OPERATORS(float, __mulsc3, __divsc3)
OPERATORS(double, __muldc3, __divdc3)

#define OTHERS(real, suffix)                                                                       \
  real complex cpow##suffix(real complex z, real complex w) { return binary(__gpuc_cpow, z, w); }  \
  real complex conj##suffix(real complex z) { return CMPLX(__real__ z, -__imag__ z); }             \
  real creal##suffix(real complex z) { return __real__ z; }                                        \
  real cimag##suffix(real complex z) { return __imag__ z; }                                        \
  real cabs##suffix(real complex z) { return hypot##suffix(__real__ z, __imag__ z); }              \
  real carg##suffix(real complex z) { return atan2##suffix(__imag__ z, __real__ z); }

OTHERS(float, f)
OTHERS(double, )
OTHERS(long double, l)
