/* Math never sets errno and raises no exception, so most of these functions are pure.
 * long double is double. */
#ifndef _GPUC_MATH_H
#define _GPUC_MATH_H

#include <gpuc/defs.h>

typedef float float_t;
typedef double double_t;

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
/* C23 puts these in float.h too. */
#ifndef INFINITY
#define INFINITY (__builtin_inff())
#endif
#ifndef NAN
#define NAN (__builtin_nanf(""))
#endif

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

#define FP_FAST_FMA 1
#define FP_FAST_FMAF 1
#define FP_FAST_FMAL 1

#define FP_ILOGB0 (-__INT_MAX__ - 1)
#define FP_ILOGBNAN (-__INT_MAX__ - 1)
#define FP_LLOGB0 (-__LONG_MAX__ - 1)
#define FP_LLOGBNAN (-__LONG_MAX__ - 1)

#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling 0

#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

/* Declares the functions for the type T, whose names end in S. LOG is the name of its logarithm. */
#define __GPUC_MATH(T, S, LOG) \
  __GPUC_CONST T acos##S(T); \
  __GPUC_CONST T acosh##S(T); \
  __GPUC_CONST T acospi##S(T); \
  __GPUC_CONST T asin##S(T); \
  __GPUC_CONST T asinh##S(T); \
  __GPUC_CONST T asinpi##S(T); \
  __GPUC_CONST T atan##S(T); \
  __GPUC_CONST T atanh##S(T); \
  __GPUC_CONST T atanpi##S(T); \
  __GPUC_CONST T cbrt##S(T); \
  __GPUC_CONST T ceil##S(T); \
  __GPUC_CONST T cos##S(T); \
  __GPUC_CONST T cosh##S(T); \
  __GPUC_CONST T cospi##S(T); \
  __GPUC_CONST T erf##S(T); \
  __GPUC_CONST T erfc##S(T); \
  __GPUC_CONST T erfinv##S(T); \
  __GPUC_CONST T exp##S(T); \
  __GPUC_CONST T exp10##S(T); \
  __GPUC_CONST T exp10m1##S(T); \
  __GPUC_CONST T exp2##S(T); \
  __GPUC_CONST T exp2m1##S(T); \
  __GPUC_CONST T expm1##S(T); \
  __GPUC_CONST T fabs##S(T); \
  __GPUC_CONST T floor##S(T); \
  __GPUC_CONST T lgamma##S(T); \
  __GPUC_CONST T LOG(T); \
  __GPUC_CONST T log10##S(T); \
  __GPUC_CONST T log10p1##S(T); \
  __GPUC_CONST T log1p##S(T); \
  __GPUC_CONST T log2##S(T); \
  __GPUC_CONST T log2p1##S(T); \
  __GPUC_CONST T logb##S(T); \
  __GPUC_CONST T nearbyint##S(T); \
  __GPUC_CONST T nextdown##S(T); \
  __GPUC_CONST T nextup##S(T); \
  __GPUC_CONST T rint##S(T); \
  __GPUC_CONST T round##S(T); \
  __GPUC_CONST T roundeven##S(T); \
  __GPUC_CONST T rsqrt##S(T); \
  __GPUC_CONST T sin##S(T); \
  __GPUC_CONST T sinh##S(T); \
  __GPUC_CONST T sinpi##S(T); \
  __GPUC_CONST T sqrt##S(T); \
  __GPUC_CONST T tan##S(T); \
  __GPUC_CONST T tanh##S(T); \
  __GPUC_CONST T tanpi##S(T); \
  __GPUC_CONST T tgamma##S(T); \
  __GPUC_CONST T trunc##S(T); \
  __GPUC_CONST T atan2##S(T, T); \
  __GPUC_CONST T atan2pi##S(T, T); \
  __GPUC_CONST T copysign##S(T, T); \
  __GPUC_CONST T fdim##S(T, T); \
  __GPUC_CONST T fmax##S(T, T); \
  __GPUC_CONST T fmaximum##S(T, T); \
  __GPUC_CONST T fmaximum_mag##S(T, T); \
  __GPUC_CONST T fmaximum_mag_num##S(T, T); \
  __GPUC_CONST T fmaximum_num##S(T, T); \
  __GPUC_CONST T fmin##S(T, T); \
  __GPUC_CONST T fminimum##S(T, T); \
  __GPUC_CONST T fminimum_mag##S(T, T); \
  __GPUC_CONST T fminimum_mag_num##S(T, T); \
  __GPUC_CONST T fminimum_num##S(T, T); \
  __GPUC_CONST T fmod##S(T, T); \
  __GPUC_CONST T hypot##S(T, T); \
  __GPUC_CONST T nextafter##S(T, T); \
  __GPUC_CONST T pow##S(T, T); \
  __GPUC_CONST T remainder##S(T, T); \
  __GPUC_CONST T fma##S(T, T, T); \
  __GPUC_CONST T ldexp##S(T, int); \
  __GPUC_CONST T scalbn##S(T, int); \
  __GPUC_CONST T scalbln##S(T, long); \
  __GPUC_CONST T nexttoward##S(T, long double); \
  __GPUC_CONST int ilogb##S(T); \
  __GPUC_CONST long llogb##S(T); \
  __GPUC_CONST long lrint##S(T); \
  __GPUC_CONST long lround##S(T); \
  __GPUC_CONST long long llrint##S(T); \
  __GPUC_CONST long long llround##S(T); \
  T frexp##S(T, int *); \
  T lgamma##S##_r(T, int *); \
  T modf##S(T, T *); \
  T remquo##S(T, T, int *); \
  T nan##S(const char *); \
  void sincos##S(T, T *, T *); \
  void sincospi##S(T, T *, T *); \
  T getpayload##S(const T *); \
  int setpayload##S(T *, T); \
  int setpayloadsig##S(T *, T); \
  int totalorder##S(const T *, const T *); \
  int totalordermag##S(const T *, const T *); \
  int canonicalize##S(T *, const T *);

/* Declares the operations on T that round once, to the narrower R. */
#define __GPUC_NARROW(R, P, T, S) \
  __GPUC_CONST R P##add##S(T, T); \
  __GPUC_CONST R P##sub##S(T, T); \
  __GPUC_CONST R P##mul##S(T, T); \
  __GPUC_CONST R P##div##S(T, T); \
  __GPUC_CONST R P##sqrt##S(T); \
  __GPUC_CONST R P##fma##S(T, T, T);

__GPUC_BEGIN

__GPUC_MATH(float, f, logf)
__GPUC_MATH(double, , log)
__GPUC_MATH(long double, l, logl)

__GPUC_NARROW(float, f, double, )
__GPUC_NARROW(float, f, long double, l)
__GPUC_NARROW(double, d, long double, l)

#if defined(__cplusplus) || defined(__GPUC_POSIX_NAMES) || defined(__STDC_WANT_IEC_60559_TYPES_EXT__)
#define FP_INT_UPWARD 0
#define FP_INT_DOWNWARD 1
#define FP_INT_TOWARDZERO 2
#define FP_INT_TONEARESTFROMZERO 3
#define FP_INT_TONEAREST 4

#define __GPUC_16_BITS(T, S, LOG) \
  __GPUC_MATH(T, S, LOG) \
  __GPUC_NARROW(T, S, float, f) \
  __GPUC_NARROW(T, S, double, ) \
  __GPUC_NARROW(T, S, long double, l) \
  __GPUC_CONST T fromfp##S(T, int, unsigned); \
  __GPUC_CONST T fromfpx##S(T, int, unsigned); \
  __GPUC_CONST T ufromfp##S(T, int, unsigned); \
  __GPUC_CONST T ufromfpx##S(T, int, unsigned); \
  __GPUC_CONST int iscanonical##S(T); \
  __GPUC_CONST int isnan##S(T); \
  __GPUC_CONST int issignaling##S(T);

__GPUC_16_BITS(_Float16, f16, logf16)
/* logbf16 is the logb of a _Float16. */
__GPUC_16_BITS(__bf16, bf16, log_bf16)
#undef __GPUC_16_BITS
#endif

__GPUC_CONST int isnanf(float);
__GPUC_CONST int isnanl(long double);
/* In C++ this one would clash with the overloads of <cmath>. */
#ifndef __cplusplus
__GPUC_CONST int isnan(double);
#endif

__GPUC_END

#undef __GPUC_MATH
#undef __GPUC_NARROW

#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

#endif
