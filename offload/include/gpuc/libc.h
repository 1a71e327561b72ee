/* The device library, for CUDA, HIP and OpenMP programs that link it. Give it to the compiler with -include.
 *
 * In CUDA and HIP, each function NAME is gpuc_NAME. With clang the standard names work too, and the math functions
 * become gpuc's unless GPUC_VENDOR_MATH is defined.
 */
#ifndef _GPUC_LIBC_H
#define _GPUC_LIBC_H

#if defined(__CUDACC__) || defined(__HIP__) || defined(_OPENMP)

#include <gpuc/attach.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/types.h>
#include <time.h>

#if defined(__NVCC__)
#include <gpuc/detail/nvcc.h>
#else
#include <gpuc/detail/clang.h>
#endif

#endif
#endif
