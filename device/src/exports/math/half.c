/* math.h for _Float16 and __bf16, which Rust cannot spell. The rounded functions are those of
 * half.rs, and the exact ones go through float or work on the bits. */
#ifndef T
#include <gpuc/math/lists.h>
#include <math.h>

#define SIGN 0x8000
#define JOIN(a, b, c) a##b##c
#define NAME(a, b, c) JOIN(a, b, c)

float __gpuc_odd_add(double, double), __gpuc_odd_mul(double, double), __gpuc_odd_div(double, double);
float __gpuc_odd_sqrt(double), __gpuc_odd_fma(double, double, double);
float __gpuc_whole(float, int direction, unsigned width, int is_signed);

/* Sorts as IEEE 754's total order does. */
static int rank(unsigned short bits) { return bits & SIGN ? ~(bits ^ SIGN) : bits; }

/* The rest of this file is read once for each type. Its names end in S, and QUIET is a NaN's bit. */
#define T _Float16
#define S f16
#define QUIET 0x200
#define OWN(f16_name, bf16_name) f16_name
#include "half.c"

#define T __bf16
#define S bf16
#define QUIET 0x40
#define OWN(f16_name, bf16_name) bf16_name
#include "half.c"

#else

#define F(name) NAME(name, S, )
#define CORE(name) NAME(__gpuc_, S, _##name)
#define BITS(x) __builtin_bit_cast(unsigned short, x)
#define OF_BITS(bits) __builtin_bit_cast(T, (unsigned short)(bits))
#define INFINITE (SIGN - 2 * QUIET)

#define ROUNDED(name, count, f16_name, bf16_name, R)   \
  float CORE(name) __GPUC_PARAMETERS_##count(float);   \
  R OWN(f16_name, bf16_name) __GPUC_PARAMETERS_##count(T) { return CORE(name) __GPUC_ARGUMENTS_##count; }
#define VIA_FLOAT(name, count, f16_name, bf16_name, R) \
  R OWN(f16_name, bf16_name) __GPUC_PARAMETERS_##count(T) { return name##f __GPUC_ARGUMENTS_##count; }
__GPUC_EACH_ROUNDED(ROUNDED)
__GPUC_EACH_VIA_FLOAT(VIA_FLOAT)

float CORE(fma)(float, float, float);
T F(fma)(T x, T y, T z) { return CORE(fma)(x, y, z); }
void F(sincos)(T x, T *sine, T *cosine) { *sine = F(sin)(x), *cosine = F(cos)(x); }
void F(sincospi)(T x, T *sine, T *cosine) { *sine = F(sinpi)(x), *cosine = F(cospi)(x); }
T NAME(lgamma, S, _r)(T x, int *sign) { return lgammaf_r(x, sign), F(lgamma)(x); }

#define NARROWING(Wide, suffix)                                                           \
  T NAME(S, add, suffix)(Wide x, Wide y) { return __gpuc_odd_add(x, y); }                 \
  T NAME(S, sub, suffix)(Wide x, Wide y) { return __gpuc_odd_add(x, -y); }                \
  T NAME(S, mul, suffix)(Wide x, Wide y) { return __gpuc_odd_mul(x, y); }                 \
  T NAME(S, div, suffix)(Wide x, Wide y) { return __gpuc_odd_div(x, y); }                 \
  T NAME(S, sqrt, suffix)(Wide x) { return __gpuc_odd_sqrt(x); }                          \
  T NAME(S, fma, suffix)(Wide x, Wide y, Wide z) { return __gpuc_odd_fma(x, y, z); }
NARROWING(float, f) NARROWING(double, ) NARROWING(long double, l)

/* A float has over twice the bits, so rounding these twice does no harm. */
T F(ldexp)(T x, int n) { return ldexpf(x, n); }
T F(scalbn)(T x, int n) { return ldexpf(x, n); }
T F(scalbln)(T x, long n) { return scalblnf(x, n); }

T F(frexp)(T x, int *exponent) { return frexpf(x, exponent); }
T F(remquo)(T x, T y, int *quotient) { return remquof(x, y, quotient); }
T F(modf)(T x, T *whole) {
  float wide;
  const T fraction = modff(x, &wide);
  *whole = wide;
  return fraction;
}

T F(fromfp)(T x, int direction, unsigned width) { return __gpuc_whole(x, direction, width, 1); }
T F(fromfpx)(T x, int direction, unsigned width) { return __gpuc_whole(x, direction, width, 1); }
T F(ufromfp)(T x, int direction, unsigned width) { return __gpuc_whole(x, direction, width, 0); }
T F(ufromfpx)(T x, int direction, unsigned width) { return __gpuc_whole(x, direction, width, 0); }

T F(fabs)(T x) { return OF_BITS(BITS(x) & ~SIGN); }
T F(copysign)(T x, T y) { return OF_BITS((BITS(x) & ~SIGN) | (BITS(y) & SIGN)); }
int F(isnan)(T x) { return (BITS(x) & ~SIGN) > INFINITE; }
int F(issignaling)(T x) { return F(isnan)(x) && !(BITS(x) & QUIET); }
int F(iscanonical)(T x) { return !F(issignaling)(x); }
int F(totalorder)(const T *x, const T *y) { return rank(BITS(*x)) <= rank(BITS(*y)); }
int F(totalordermag)(const T *x, const T *y) { return (BITS(*x) & ~SIGN) <= (BITS(*y) & ~SIGN); }

T F(nextup)(T x) {
  const unsigned bits = BITS(x);
  if (F(isnan)(x)) return OF_BITS(bits | QUIET);
  return OF_BITS(bits == INFINITE ? bits : bits > SIGN ? bits - 1 : (bits & ~SIGN) + 1);
}
T F(nextdown)(T x) { return OF_BITS(BITS(F(nextup)(OF_BITS(BITS(x) ^ SIGN))) ^ SIGN); }

/* `y` is a float or a double. */
#define TOWARD(x, y) (x < y ? F(nextup)(x) : x > y ? F(nextdown)(x) : x == y ? (T)y : (T)NAN)
T F(nextafter)(T x, T y) { return TOWARD(x, (float)y); }
T F(nexttoward)(T x, long double y) { return TOWARD(x, y); }

int F(canonicalize)(T *out, const T *x) {
  *out = OF_BITS(BITS(*x) | (F(isnan)(*x) ? QUIET : 0));
  return 0;
}
T F(nan)(const char *tag) { return OF_BITS(INFINITE | QUIET | (__builtin_bit_cast(unsigned, nanf(tag)) & (QUIET - 1))); }
T F(getpayload)(const T *x) { return F(isnan)(*x) ? (float)(BITS(*x) & (QUIET - 1)) : -1.0f; }

static int F(with_payload)(T *out, float payload, unsigned quiet) {
  const int fits = !signbit(payload) && payload < QUIET && payload == truncf(payload) && (quiet || payload != 0);
  *out = OF_BITS(fits ? INFINITE | quiet | (unsigned)payload : 0);
  return !fits;
}
int F(setpayload)(T *out, T payload) { return F(with_payload)(out, payload, QUIET); }
int F(setpayloadsig)(T *out, T payload) { return F(with_payload)(out, payload, 0); }

#undef OWN
#undef QUIET
#undef S
#undef T
#endif
