// Calls the functions of both 16-bit types, for half.rs, which builds this with nvcc and with gpuc-c++.
#ifndef NAMED
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <string.h>

struct Result {
  unsigned long long bits;
  unsigned line;
  unsigned char format, is_real, ulps, unused;
};

template <class T> struct IsReal { static const bool value = false; };

struct Log {
  Result *next;
  unsigned char format;

  template <class T> __device__ void put(unsigned line, T value, int ulps = 0) {
    unsigned long long bits = 0;
    memcpy(&bits, &value, sizeof value);
    *next++ = {bits, line, format, IsReal<T>::value, (unsigned char)ulps, 0};
  }
  // NaNs differ in their bits.
  __device__ void put(unsigned line, float value) { put(line, value == value ? __float_as_uint(value) : ~0u); }
};

__device__ unsigned mix(unsigned x) {
  x = (x ^ x >> 15) * 0x9e3779b1;
  return (x ^ x >> 13) * 0x85ebca6b;
}

// The first 256 threads try each pair of 16 special numbers. Half of the others are near one.
__device__ unsigned short input(unsigned id, int which, unsigned one, unsigned infinity) {
  const unsigned pick = id >> 4 * which & 15, random = mix(3 * id + which) >> 16;
  const unsigned specials[] = {0, 1, one, one + 1, infinity / 2, infinity - 1, infinity, 0x7fff};
  if (id < 256) return specials[pick / 2] | pick % 2 << 15;
  return id % 2 ? random : (random & 0x8000) | (one + (random & 0xfff) % (8 * (0x8000 - infinity)));
}

#define PUT(...) log.put(__LINE__, __VA_ARGS__)
#define MODES(before, after, x) \
  PUT(NAMED(before, after##_rn)(x)), PUT(NAMED(before, after##_rz)(x)), PUT(NAMED(before, after##_rd)(x)), PUT(NAMED(before, after##_ru)(x))
#define INTEGER(name, T) MODES(__##name##2, , (T)n), MODES(__, 2##name, a)
#define BOTH(name, suffix) PUT(name##suffix(a, b)), PUT(name##2##suffix(p, q))
#define COMPARE(name) BOTH(__h##name, ), PUT(__h##name##2_mask(p, q)), PUT(__hb##name##2(p, q))
#define MATH(name, ulps) PUT(h##name(a), ulps), PUT(h2##name(p), ulps)

#define NAMED(before, after) before##half##after
#define H __half
#define H2 __half2
#define ONE 0x3c00
#define INFINITE 0x7c00
#include "a.cu"

#define NAMED(before, after) before##bfloat16##after
#define H __nv_bfloat16
#define H2 __nv_bfloat162
#define ONE 0x3f80
#define INFINITE 0x7f80
#include "a.cu"

#ifdef __GPUC__
#define KERNEL __attribute__((device_kernel))
#else
#define KERNEL __global__
#endif

extern "C" KERNEL void call_everything(Result *results) {
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  Log log = {results + 512 * id, 0};
  call_half(log, id);
  log.format = 1;
  call_bfloat16(log, id);
  PUT(__bfloat162bfloat162(__nv_bfloat16(__ushort_as_half(id * 31))));
  log.format = 0;
  PUT(__half2half2(__half(__ushort_as_bfloat16(id * 31))));
}

#else

static_assert(sizeof(H) == 2 && alignof(H) == 2 && sizeof(H2) == 4 && alignof(H2) == 4, "");
template <> struct IsReal<H> { static const bool value = true; };
template <> struct IsReal<H2> { static const bool value = true; };

__device__ void NAMED(call_, )(Log &log, unsigned id) {
  const H a = NAMED(__ushort_as_, )(input(id, 0, ONE, INFINITE)), b = NAMED(__short_as_, )(input(id, 1, ONE, INFINITE)),
          c = NAMED(__ushort_as_, )(input(id, 2, ONE, INFINITE));
  const H2 p = NAMED(make_, 2)(a, c), q = NAMED(__halves2, 2)(b, a), r(c, b);
  // Beside a number of this type or beside a tie, or anything.
  const unsigned near = __float_as_uint(a) | id / 4 % 2 * (ONE == 0x3c00 ? 0x1000 : 0x8000);
  const float x = __uint_as_float(id % 4 && a == a ? near + id % 4 - 2 : mix(id));
  const long long n = (((long long)mix(id) << 32 & (id % 2 ? -1ll : -(1ll << 54))) >> id / 2 % 64) + id % 3 - 1;

  MODES(__float2, , x), PUT(NAMED(__float2, )(x)), PUT(NAMED(__double2, )(x * (1 + 0x1p-40)));
  INTEGER(short, short), INTEGER(ushort, unsigned short);
  INTEGER(int, int), INTEGER(uint, unsigned);
  INTEGER(ll, long long), INTEGER(ull, unsigned long long);
  PUT(NAMED(__, 2char_rz)(a)), PUT(NAMED(__, 2uchar_rz)(a)), PUT(NAMED(__, 2float)(a)), PUT(NAMED(__, _as_short)(a));
  PUT(H(x)), PUT(H(n)), PUT(H(id)), PUT(float(a)), PUT(int(a)), PUT((unsigned long)a), PUT(bool(a));
  PUT(NAMED(__floats2, 2_rn)(x, -x)), PUT(NAMED(__float22, 2_rn)(NAMED(__, 22float2)(p))), PUT(NAMED(__float2, 2_rn)(x));
  PUT(__low2float(p)), PUT(__high2float(p)), PUT(NAMED(__low2, )(p)), PUT(NAMED(__high2, )(p)), PUT(__lowhigh2highlow(p));
  PUT(NAMED(__low2, 2)(p)), PUT(NAMED(__high2, 2)(p)), PUT(NAMED(__lows2, 2)(p, r)), PUT(NAMED(__highs2, 2)(p, r));

  BOTH(__hadd, ), BOTH(__hadd, _rn), BOTH(__hadd, _sat);
  BOTH(__hsub, ), BOTH(__hsub, _rn), BOTH(__hsub, _sat);
  BOTH(__hmul, ), BOTH(__hmul, _rn), BOTH(__hmul, _sat);
  PUT(__hdiv(a, b)), PUT(__h2div(p, q));
  BOTH(__hmax, ), BOTH(__hmin, ), BOTH(__hmax, _nan), BOTH(__hmin, _nan);
  PUT(__hfma(a, b, c)), PUT(__hfma2(p, q, r)), PUT(__hcmadd(p, q, r));
  PUT(__hfma_sat(a, b, c)), PUT(__hfma2_sat(p, q, r));
  PUT(__hfma_relu(a, b, c)), PUT(__hfma2_relu(p, q, r));
  PUT(__hneg(a)), PUT(__hneg2(p)), PUT(__habs(a)), PUT(__habs2(p));
  H sum = a;
  H2 sums = p;
  PUT(sum++), PUT(sum *= b), PUT(-a / b - c), PUT(--sums), PUT(sums -= q);

  COMPARE(eq), COMPARE(ne), COMPARE(lt), COMPARE(le), COMPARE(gt), COMPARE(ge);
  COMPARE(equ), COMPARE(neu), COMPARE(ltu), COMPARE(leu), COMPARE(gtu), COMPARE(geu);
  PUT(a == b), PUT(a != b), PUT(a < b), PUT(a >= b), PUT(p == q), PUT(p != q), PUT(p > q);
  PUT(__hisnan(a)), PUT(__hisnan2(p)), PUT(__hisinf(a));

  MATH(ceil, 0), MATH(floor, 0), MATH(rint, 0), MATH(trunc, 0);
  // NVIDIA's come from the approximate instructions.
  MATH(sqrt, 1), MATH(rsqrt, 1), MATH(rcp, 1);
  MATH(exp, 1), MATH(exp2, 1), MATH(exp10, 1);
  MATH(log, 1), MATH(log2, 1), MATH(log10, 1);
  MATH(sin, 1), MATH(cos, 1);
  MATH(tanh, 1), MATH(tanh_approx, 1);

  PUT(__shfl_sync(~0u, a, 5)), PUT(__shfl_up_sync(~0u, p, 3, 8)), PUT(__shfl_down_sync(~0u, a, 2)), PUT(__shfl_xor_sync(~0u, p, 9));
  __shared__ H2 cells[32];
  H2 *const cell = &cells[threadIdx.x];
  *cell = p;
  PUT(atomicAdd(cell, q)), PUT(atomicAdd(&cell->y, b)), PUT(*cell);
}

#undef H
#undef H2
#undef INFINITE
#undef NAMED
#undef ONE
#endif
