/* The fast and the correctly rounded math functions, and CUDA's special ones. docs/math.md has their bounds and ranges. */
#ifndef _GPUC_MATH_MODES_H
#define _GPUC_MATH_MODES_H

#include <gpuc/defs.h>

__GPUC_BEGIN

/* The hardware's approximations. Results differ between chips, and subnormals count as zero. */
#include <gpuc/math/fast.h>
__GPUC_CONST float gpuc_fast_divf(float, float);
void gpuc_fast_sincosf(float, float *, float *);

/* The nearest float or double, for every input. All of these compute in double. */
#include <gpuc/math/correctly_rounded.h>
void cr_sincosf(float, float *, float *);
void cr_sincos(double, double *, double *);

/* cyl_bessel_i0, erfcx, normcdf and their kin. <math.h> explains the macro. */
#ifndef __GPUC_OWN_MATH_NAMES
#include <gpuc/math/cuda.h>
#endif

__GPUC_END

#endif
