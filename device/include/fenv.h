/* A GPU rounds to nearest and records no exceptions. As C asks, the macros of the other rounding
 * directions and of the exceptions are left undefined. */
#ifndef _GPUC_FENV_H
#define _GPUC_FENV_H

#include <gpuc/defs.h>

typedef int fenv_t;
typedef int fexcept_t;

#define FE_TONEAREST 0
#define FE_ALL_EXCEPT 0
#define FE_DFL_ENV ((const fenv_t *)-1)

__GPUC_BEGIN

int fegetround(void);
int fesetround(int);

int feclearexcept(int);
int feraiseexcept(int);
int fetestexcept(int);
int fegetexceptflag(fexcept_t *, int);
int fesetexceptflag(const fexcept_t *, int);

int fegetenv(fenv_t *);
int feholdexcept(fenv_t *);
int fesetenv(const fenv_t *);
int feupdateenv(const fenv_t *);

__GPUC_END

#endif
