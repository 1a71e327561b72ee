/* The library under clang, where libgpuc.a defines the standard names. */
#ifndef _GPUC_DETAIL_CLANG_H
#define _GPUC_DETAIL_CLANG_H

#if defined(__CUDACC__) || defined(__HIP__)

#define __GPUC_OWN(result, name, parameters) extern "C" __device__ result name parameters;
#define __GPUC_BUILT_IN(result, name, parameters) __GPUC_OWN(result, gpuc_##name, parameters __asm__(#name))
#define __GPUC_FUNCTION(result, name, parameters) \
    __GPUC_BUILT_IN(result, name, parameters) \
    __GPUC_OWN(result, name, parameters) \
    namespace std { \
    using ::name; \
    }
#define __GPUC_VARIADIC __GPUC_FUNCTION

extern "C" __device__ int gpuc_printf(const char *, ...) __asm__("__gpuc_variadic_printf");

/* The standard names are the host's variables here. */
extern "C" {
extern __device__ FILE *gpuc_stdin __asm__("stdin"), *gpuc_stdout __asm__("stdout"), *gpuc_stderr __asm__("stderr");
}

#define gpuc_errno (*gpuc___errno_location())

#else

/* A target region uses the host's headers, which lack only what is gpuc's own. */
#ifdef __cplusplus
#define __GPUC_OWN(result, name, parameters) extern "C" result name parameters;
#else
#define __GPUC_OWN(result, name, parameters) result name parameters;
#endif
#define __GPUC_BUILT_IN(result, name, parameters)
#define __GPUC_FUNCTION __GPUC_BUILT_IN
#define __GPUC_VARIADIC __GPUC_BUILT_IN

#endif

#include <gpuc/detail/functions.h>

#ifdef __GPUC_DEVICE_PASS

/* clang lowers a call of a function that it knows to something else, unless the function has been renamed. */
#ifdef __HIP__
extern "C" __device__ int printf(const char *, ...) __asm__("__gpuc_variadic_printf");
#endif

/* On AMD, OpenMP's device runtime has a vprintf that only fails. */
#if defined(__AMDGCN__) && !defined(__HIP__)
#pragma redefine_extname vprintf __gpuc_vprintf
#endif

/* A target region takes its declaration from glibc. */
#if defined(__USE_GNU) && !defined(__CUDACC__) && !defined(__HIP__)
#pragma redefine_extname strerror_r __gpuc_gnu_strerror_r
#endif

/* Before version 2.43, glibc declares these with an integer result. Nothing defines the new names. */
#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 43 && !defined(__CUDACC__) && !defined(__HIP__)
#pragma redefine_extname fromfp __gpuc_fromfp_needs_c23_headers
#pragma redefine_extname fromfpf __gpuc_fromfpf_needs_c23_headers
#pragma redefine_extname fromfpx __gpuc_fromfpx_needs_c23_headers
#pragma redefine_extname fromfpxf __gpuc_fromfpxf_needs_c23_headers
#pragma redefine_extname ufromfp __gpuc_ufromfp_needs_c23_headers
#pragma redefine_extname ufromfpf __gpuc_ufromfpf_needs_c23_headers
#pragma redefine_extname ufromfpx __gpuc_ufromfpx_needs_c23_headers
#pragma redefine_extname ufromfpxf __gpuc_ufromfpxf_needs_c23_headers
#endif

/* The library would write past the end of another host's struct. Nothing defines these names. */
#if !defined(__x86_64__) && !defined(__CUDACC__) && !defined(__HIP__)
#pragma redefine_extname stat __gpuc_stat_needs_an_x86_64_host
#pragma redefine_extname lstat __gpuc_lstat_needs_an_x86_64_host
#pragma redefine_extname fstat __gpuc_fstat_needs_an_x86_64_host
#pragma redefine_extname fstatat __gpuc_fstatat_needs_an_x86_64_host
#endif

#ifndef GPUC_VENDOR_MATH
#include <gpuc/detail/math_names.h>
#endif

#endif

/* This link cannot see into formats as gpuc-cc does, so a call of the library's printf takes over 100 registers. */
#include <gpuc/printf.h>

#endif
