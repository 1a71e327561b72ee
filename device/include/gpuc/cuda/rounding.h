// Conversions and arithmetic with a rounding mode in the name: _rn, _rz, _ru and _rd. None of
// these is ever fused with another operation.
#ifndef _GPUC_CUDA_ROUNDING_H
#define _GPUC_CUDA_ROUNDING_H

#include <gpuc/cuda/qualifiers.h>

// `body` is an instruction on NVIDIA, and a call into directed.h elsewhere.
#ifdef __NVPTX__
#define __GPUC_ROUNDED(R, reg, instruction, call, ...) \
  R __result;                                          \
  __asm__(instruction : "=" reg(__result) : __VA_ARGS__); \
  return __result;
#else
#include <gpuc/cuda/directed.h>
#define __GPUC_ROUNDED(R, reg, instruction, call, ...) return __gpuc::directed::call;
#endif

// `mode` is CUDA's name for it, and `ptx` PTX's.
#define __GPUC_EACH_MODE(define, ...) \
  define(rn, "rn", __VA_ARGS__) define(rz, "rz", __VA_ARGS__) define(ru, "rp", __VA_ARGS__) define(rd, "rm", __VA_ARGS__)

#define __GPUC_ONE(mode, ptx, name, op, T, reg, type)                                                \
  __GPUC_INTRINSIC T name##_##mode(T __a) {                                                          \
    __GPUC_ROUNDED(T, reg, #op "." ptx type " %0, %1;", op(__gpuc::directed::mode, __a), reg(__a))   \
  }
#define __GPUC_TWO(mode, ptx, name, op, T, reg, type)                                                                   \
  __GPUC_INTRINSIC T name##_##mode(T __a, T __b) {                                                                      \
    __GPUC_ROUNDED(T, reg, #op "." ptx type " %0, %1, %2;", op(__gpuc::directed::mode, __a, __b), reg(__a), reg(__b))   \
  }
#define __GPUC_FUSED(mode, ptx, name, T, reg, type)                                                              \
  __GPUC_INTRINSIC T name##_##mode(T __a, T __b, T __c) {                                                        \
    __GPUC_ROUNDED(T, reg, "fma." ptx type " %0, %1, %2, %3;", fma(__gpuc::directed::mode, __a, __b, __c),       \
                   reg(__a), reg(__b), reg(__c))                                                                 \
  }

#define __GPUC_ARITHMETIC(prefix, fused, ...)                      \
  __GPUC_EACH_MODE(__GPUC_TWO, prefix##add, add, __VA_ARGS__)      \
  __GPUC_EACH_MODE(__GPUC_TWO, prefix##sub, sub, __VA_ARGS__)      \
  __GPUC_EACH_MODE(__GPUC_TWO, prefix##mul, mul, __VA_ARGS__)      \
  __GPUC_EACH_MODE(__GPUC_TWO, prefix##div, div, __VA_ARGS__)      \
  __GPUC_EACH_MODE(__GPUC_ONE, prefix##rcp, rcp, __VA_ARGS__)      \
  __GPUC_EACH_MODE(__GPUC_ONE, prefix##sqrt, sqrt, __VA_ARGS__)    \
  __GPUC_EACH_MODE(__GPUC_FUSED, fused, __VA_ARGS__)

__GPUC_ARITHMETIC(__f, __fmaf, float, "f", ".f32")
__GPUC_ARITHMETIC(__d, __fma, double, "d", ".f64")
__GPUC_EACH_MODE(__GPUC_FUSED, __fmaf_ieee, float, "f", ".f32")

#define __GPUC_CONVERT(mode, ptx, name, kind, types, To, to_reg, From, from_reg)                                     \
  __GPUC_INTRINSIC To name##_##mode(From __x) {                                                                      \
    __GPUC_ROUNDED(To, to_reg, "cvt." ptx types " %0, %1;", kind<To>(__gpuc::directed::mode, __x), from_reg(__x))    \
  }
#define __GPUC_TO_REAL(name, types, ...) __GPUC_EACH_MODE(__GPUC_CONVERT, name, to_real, types, __VA_ARGS__)
#define __GPUC_TO_INTEGERS(name, type, ...)                                                                           \
  __GPUC_EACH_MODE(__GPUC_CONVERT, name##2int, to_integer, "i.s32" type, int, "r", __VA_ARGS__)                       \
  __GPUC_EACH_MODE(__GPUC_CONVERT, name##2uint, to_integer, "i.u32" type, unsigned, "r", __VA_ARGS__)                 \
  __GPUC_EACH_MODE(__GPUC_CONVERT, name##2ll, to_integer, "i.s64" type, long long, "l", __VA_ARGS__)                  \
  __GPUC_EACH_MODE(__GPUC_CONVERT, name##2ull, to_integer, "i.u64" type, unsigned long long, "l", __VA_ARGS__)

__GPUC_TO_INTEGERS(__float, ".f32", float, "f")
__GPUC_TO_INTEGERS(__double, ".f64", double, "d")
__GPUC_TO_REAL(__int2float, ".f32.s32", float, "f", int, "r")
__GPUC_TO_REAL(__uint2float, ".f32.u32", float, "f", unsigned, "r")
__GPUC_TO_REAL(__ll2float, ".f32.s64", float, "f", long long, "l")
__GPUC_TO_REAL(__ull2float, ".f32.u64", float, "f", unsigned long long, "l")
__GPUC_TO_REAL(__double2float, ".f32.f64", float, "f", double, "d")
__GPUC_TO_REAL(__ll2double, ".f64.s64", double, "d", long long, "l")
__GPUC_TO_REAL(__ull2double, ".f64.u64", double, "d", unsigned long long, "l")
__GPUC_INTRINSIC double __int2double_rn(int __x) { return __x; }
__GPUC_INTRINSIC double __uint2double_rn(unsigned __x) { return __x; }

// The same bits, as another type.
__GPUC_INTRINSIC int __float_as_int(float __x) { return __builtin_bit_cast(int, __x); }
__GPUC_INTRINSIC unsigned __float_as_uint(float __x) { return __builtin_bit_cast(unsigned, __x); }
__GPUC_INTRINSIC float __int_as_float(int __x) { return __builtin_bit_cast(float, __x); }
__GPUC_INTRINSIC float __uint_as_float(unsigned __x) { return __builtin_bit_cast(float, __x); }
__GPUC_INTRINSIC long long __double_as_longlong(double __x) { return __builtin_bit_cast(long long, __x); }
__GPUC_INTRINSIC double __longlong_as_double(long long __x) { return __builtin_bit_cast(double, __x); }
__GPUC_INTRINSIC int __double2hiint(double __x) { return __double_as_longlong(__x) >> 32; }
__GPUC_INTRINSIC int __double2loint(double __x) { return __double_as_longlong(__x); }
__GPUC_INTRINSIC double __hiloint2double(int __high, int __low) {
  return __longlong_as_double((unsigned long long)__high << 32 | unsigned(__low));
}

#undef __GPUC_ARITHMETIC
#undef __GPUC_CONVERT
#undef __GPUC_EACH_MODE
#undef __GPUC_FUSED
#undef __GPUC_ONE
#undef __GPUC_ROUNDED
#undef __GPUC_TO_INTEGERS
#undef __GPUC_TO_REAL
#undef __GPUC_TWO

#endif
