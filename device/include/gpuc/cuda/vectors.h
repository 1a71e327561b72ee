// The vector types, from char1 to double4, and dim3.
#ifndef _GPUC_CUDA_VECTORS_H
#define _GPUC_CUDA_VECTORS_H

#include <gpuc/cuda/qualifiers.h>

namespace __gpuc {
// Has `Element` and `size` for the vector types alone.
template <class Vector> struct VectorTraits {};
template <class Scalar, int Count> struct VectorOf {
  using Element = Scalar;
  static constexpr int size = Count;
};
}  // namespace __gpuc

#define __GPUC_VECTOR(name, T, count, alignment, ...) \
  struct __align__(alignment) name { T __VA_ARGS__; }; \
  template <> struct __gpuc::VectorTraits<name> : __gpuc::VectorOf<T, count> {};

#define __GPUC_VECTOR4(name, T, alignment)         \
  __GPUC_VECTOR(name, T, 4, alignment, x, y, z, w) \
  constexpr name make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }

#define __GPUC_VECTORS(stem, T)                                           \
  __GPUC_VECTOR(stem##1, T, 1, sizeof(T), x)                              \
  __GPUC_VECTOR(stem##2, T, 2, 2 * sizeof(T), x, y)                       \
  __GPUC_VECTOR(stem##3, T, 3, sizeof(T), x, y, z)                        \
  __GPUC_VECTOR4(stem##4, T, sizeof(T) < 8 ? 4 * sizeof(T) : 16)          \
  constexpr stem##1 make_##stem##1(T x) { return {x}; }                   \
  constexpr stem##2 make_##stem##2(T x, T y) { return {x, y}; }           \
  constexpr stem##3 make_##stem##3(T x, T y, T z) { return {x, y, z}; }

// Four elements of 8 bytes also come with their alignment in the name.
#define __GPUC_WIDE_VECTORS(stem, T) \
  __GPUC_VECTORS(stem, T) __GPUC_VECTOR4(stem##4_16a, T, 16) __GPUC_VECTOR4(stem##4_32a, T, 32)

__GPUC_VECTORS(char, signed char)
__GPUC_VECTORS(uchar, unsigned char)
__GPUC_VECTORS(short, short)
__GPUC_VECTORS(ushort, unsigned short)
__GPUC_VECTORS(int, int)
__GPUC_VECTORS(uint, unsigned)
__GPUC_VECTORS(float, float)
__GPUC_WIDE_VECTORS(long, long)
__GPUC_WIDE_VECTORS(ulong, unsigned long)
__GPUC_WIDE_VECTORS(longlong, long long)
__GPUC_WIDE_VECTORS(ulonglong, unsigned long long)
__GPUC_WIDE_VECTORS(double, double)

#undef __GPUC_VECTOR
#undef __GPUC_VECTOR4
#undef __GPUC_VECTORS
#undef __GPUC_WIDE_VECTORS

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1) : x(__x), y(__y), z(__z) {}
  constexpr dim3(uint3 __axes) : x(__axes.x), y(__axes.y), z(__axes.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

#endif
