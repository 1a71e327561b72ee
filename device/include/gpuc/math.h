/* The fast and the correctly rounded math functions. docs/math.md has their bounds and ranges. */
#ifndef _GPUC_MATH_MODES_H
#define _GPUC_MATH_MODES_H

#include <gpuc/defs.h>

__GPUC_BEGIN

/* The hardware's approximations. Results differ between chips, and subnormals count as zero. */
__GPUC_CONST float gpuc_fast_sinf(float);
__GPUC_CONST float gpuc_fast_cosf(float);
__GPUC_CONST float gpuc_fast_tanf(float);
__GPUC_CONST float gpuc_fast_expf(float);
__GPUC_CONST float gpuc_fast_exp2f(float);
__GPUC_CONST float gpuc_fast_exp10f(float);
__GPUC_CONST float gpuc_fast_logf(float);
__GPUC_CONST float gpuc_fast_log2f(float);
__GPUC_CONST float gpuc_fast_log10f(float);
__GPUC_CONST float gpuc_fast_sqrtf(float);
__GPUC_CONST float gpuc_fast_rsqrtf(float);
__GPUC_CONST float gpuc_fast_powf(float, float);
__GPUC_CONST float gpuc_fast_divf(float, float);
void gpuc_fast_sincosf(float, float *, float *);

/* The nearest float, for every input. These compute in double. */
__GPUC_CONST float cr_expf(float);
__GPUC_CONST float cr_exp2f(float);
__GPUC_CONST float cr_logf(float);
__GPUC_CONST float cr_log2f(float);
__GPUC_CONST float cr_sinf(float);
__GPUC_CONST float cr_cosf(float);
__GPUC_CONST float cr_tanf(float);
__GPUC_CONST float cr_atanf(float);
__GPUC_CONST float cr_tanhf(float);

__GPUC_END

#endif
