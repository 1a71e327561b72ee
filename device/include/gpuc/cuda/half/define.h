// Defines a 16-bit type, its pair, and their functions. It is read once for each type, with:
//
//   __GPUC_NATIVE                    The compiler's type.
//   __GPUC_ONE, __GPUC_TWO           The class and its pair, and with _RAW the structs of their bits.
//   __GPUC_NAMED(before, after)      A name that has the type's in it. __GPUC_TWIN has it twice.
//   __GPUC_C_NAME(name)              The function of <math.h>. __GPUC_C_LOG is the one irregular name.
//   __GPUC_CONVERSIONS, __GPUC_ONE_OPERATORS, __GPUC_TWO_OPERATORS    Unless the program turns them off.

#include <gpuc/cuda/half/shared.h>

#include <gpuc/cuda/half/types.h>

#include <gpuc/cuda/half/arithmetic.h>
#include <gpuc/cuda/half/comparisons.h>
#include <gpuc/cuda/half/conversions.h>
#if defined(__CUDACC__) || defined(__HIPCC__)
#include <gpuc/cuda/half/threads.h>
#endif

#undef __GPUC_CONVERSIONS
#undef __GPUC_C_LOG
#undef __GPUC_C_NAME
#undef __GPUC_NAMED
#undef __GPUC_NATIVE
#undef __GPUC_ONE
#undef __GPUC_ONE_OPERATORS
#undef __GPUC_ONE_RAW
#undef __GPUC_TWIN
#undef __GPUC_TWO
#undef __GPUC_TWO_OPERATORS
#undef __GPUC_TWO_RAW
