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

/* Declares the operations on T that round once, to the narrower R. */
#define __GPUC_NARROW(R, P, T, S) \
  __GPUC_CONST R P##add##S(T, T); \
  __GPUC_CONST R P##sub##S(T, T); \
  __GPUC_CONST R P##mul##S(T, T); \
  __GPUC_CONST R P##div##S(T, T); \
  __GPUC_CONST R P##sqrt##S(T); \
  __GPUC_CONST R P##fma##S(T, T, T);

#define __GPUC_FROMFP(T, S)                    \
  __GPUC_CONST T fromfp##S(T, int, unsigned);  \
  __GPUC_CONST T fromfpx##S(T, int, unsigned); \
  __GPUC_CONST T ufromfp##S(T, int, unsigned); \
  __GPUC_CONST T ufromfpx##S(T, int, unsigned);

/* For lgamma. The linker makes it pure, unless the program uses signgam, which other compilers' programs cannot. */
#ifdef __GPUC_LISTING_FOR_CUDA
#define __GPUC_SETS_SIGNGAM __GPUC_CONST
#else
#define __GPUC_SETS_SIGNGAM __attribute__((__nothrow__))
#endif

#if defined(__GPUC_POSIX_NAMES) || defined(__STDC_WANT_IEC_60559_TYPES_EXT__)
#define __GPUC_16_BIT_NAMES 1
#endif

/* The driver defines __GPUC_OWN_MATH_NAMES for a source that has its own use for one of the names that it hides. */
#if !defined(__GPUC_OWN_MATH_NAMES) && (defined(__GPUC_16_BIT_NAMES) || defined(__STDC_WANT_IEC_60559_BFP_EXT__) || \
                                        (defined(__STDC_VERSION__) && __STDC_VERSION__ >= 202311L))
#define __GPUC_FROMFP_NAMES 1
#endif

#if defined(__GPUC_16_BIT_NAMES) || defined(__GPUC_FROMFP_NAMES)
#define FP_INT_UPWARD 0
#define FP_INT_DOWNWARD 1
#define FP_INT_TOWARDZERO 2
#define FP_INT_TONEARESTFROMZERO 3
#define FP_INT_TONEAREST 4
#endif

__GPUC_BEGIN

/* The functions of float, double and long double. */
#include <gpuc/math/functions.h>

__GPUC_NARROW(float, f, double, )
__GPUC_NARROW(float, f, long double, l)
__GPUC_NARROW(double, d, long double, l)

#ifdef __GPUC_FROMFP_NAMES
__GPUC_FROMFP(float, f)
__GPUC_FROMFP(double, )
__GPUC_FROMFP(long double, l)
#endif

#if !defined(__GPUC_OWN_MATH_NAMES) && (defined(__GPUC_MISC_NAMES) || defined(_XOPEN_SOURCE))
/* The Bessel functions, drem, scalb and significand. */
#include <gpuc/math/unix.h>

/* The library defines it as thread-local. Here it is plain, since programs declare it again. */
extern int signgam;
#endif

#ifdef __GPUC_16_BIT_NAMES
/* The same functions of _Float16 and __bf16, and then some that only those have. */
#include <gpuc/math/half.h>

#define __GPUC_16_BITS(T, S) \
  __GPUC_NARROW(T, S, float, f) \
  __GPUC_NARROW(T, S, double, ) \
  __GPUC_NARROW(T, S, long double, l) \
  __GPUC_FROMFP(T, S) \
  __GPUC_CONST int iscanonical##S(T); \
  __GPUC_CONST int isnan##S(T); \
  __GPUC_CONST int issignaling##S(T);

__GPUC_16_BITS(_Float16, f16)
__GPUC_16_BITS(__bf16, bf16)
#undef __GPUC_16_BITS
#endif

__GPUC_CONST int isnanf(float);
__GPUC_CONST int isnanl(long double);
/* In C++ this one would clash with the overloads of <cmath>. */
#ifndef __cplusplus
__GPUC_CONST int isnan(double);
#endif

__GPUC_END

#undef __GPUC_FROMFP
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
