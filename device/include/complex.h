#ifndef _GPUC_COMPLEX_H
#define _GPUC_COMPLEX_H

#include <gpuc/defs.h>

/* In C++, `complex` is the name of a template. */
#ifndef __cplusplus
#define complex _Complex
#define _Complex_I (__extension__ 1.0iF)
#define I _Complex_I
#endif

#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))

/* Declares the functions for the type T, whose names end in S. */
#define __GPUC_COMPLEX(T, S) \
  T _Complex cacos##S(T _Complex); \
  T _Complex cacosh##S(T _Complex); \
  T _Complex casin##S(T _Complex); \
  T _Complex casinh##S(T _Complex); \
  T _Complex catan##S(T _Complex); \
  T _Complex catanh##S(T _Complex); \
  T _Complex ccos##S(T _Complex); \
  T _Complex ccosh##S(T _Complex); \
  T _Complex cexp##S(T _Complex); \
  T _Complex clog##S(T _Complex); \
  T _Complex conj##S(T _Complex); \
  T _Complex cproj##S(T _Complex); \
  T _Complex csin##S(T _Complex); \
  T _Complex csinh##S(T _Complex); \
  T _Complex csqrt##S(T _Complex); \
  T _Complex ctan##S(T _Complex); \
  T _Complex ctanh##S(T _Complex); \
  T cabs##S(T _Complex); \
  T carg##S(T _Complex); \
  T cimag##S(T _Complex); \
  T creal##S(T _Complex); \
  T _Complex cpow##S(T _Complex, T _Complex);

__GPUC_BEGIN

__GPUC_COMPLEX(float, f)
__GPUC_COMPLEX(double, )
__GPUC_COMPLEX(long double, l)

__GPUC_END

#undef __GPUC_COMPLEX

#endif
