// Conversions, and moves between a pair's halves. See define.h.

#define __GPUC_FROM_FLOAT(mode, ...)                                                             \
  __GPUC_INTRINSIC __GPUC_ONE __GPUC_NAMED(__float2, mode)(float __x) {                          \
    return __GPUC_ONE::__of(__gpuc::narrow::from_float<__GPUC_NATIVE>(__gpuc::narrow::mode, __x)); \
  }
#define __GPUC_TO_INTEGER(mode, T, name)                                           \
  __GPUC_INTRINSIC T __GPUC_NAMED(__, 2##name##mode)(__GPUC_ONE __x) {             \
    return __gpuc::narrow::to_integer<T>(__gpuc::narrow::mode, __x.__native());    \
  }
#define __GPUC_BOTH_WAYS(mode, T, name)                                                              \
  __GPUC_TO_INTEGER(mode, T, name)                                                                   \
  __GPUC_INTRINSIC __GPUC_ONE __GPUC_NAMED(__##name##2, mode)(T __n) {                               \
    return __GPUC_ONE::__of(__gpuc::narrow::from_integer<__GPUC_NATIVE>(__gpuc::narrow::mode, __n)); \
  }
#define __GPUC_EACH_MODE(define, ...) \
  define(_rn, __VA_ARGS__) define(_rz, __VA_ARGS__) define(_rd, __VA_ARGS__) define(_ru, __VA_ARGS__)

__GPUC_EACH_MODE(__GPUC_FROM_FLOAT, )
__GPUC_EACH_MODE(__GPUC_BOTH_WAYS, short, short)
__GPUC_EACH_MODE(__GPUC_BOTH_WAYS, unsigned short, ushort)
__GPUC_EACH_MODE(__GPUC_BOTH_WAYS, int, int)
__GPUC_EACH_MODE(__GPUC_BOTH_WAYS, unsigned, uint)
__GPUC_EACH_MODE(__GPUC_BOTH_WAYS, long long, ll)
__GPUC_EACH_MODE(__GPUC_BOTH_WAYS, unsigned long long, ull)
__GPUC_TO_INTEGER(_rz, signed char, char)
__GPUC_TO_INTEGER(_rz, unsigned char, uchar)

#undef __GPUC_BOTH_WAYS
#undef __GPUC_EACH_MODE
#undef __GPUC_FROM_FLOAT
#undef __GPUC_TO_INTEGER

__GPUC_INTRINSIC __GPUC_ONE __GPUC_NAMED(__float2, )(float __x) { return __GPUC_ONE::__of(__x); }
__GPUC_INTRINSIC __GPUC_ONE __GPUC_NAMED(__double2, )(double __x) { return __GPUC_ONE::__of(__x); }
__GPUC_INTRINSIC float __GPUC_NAMED(__, 2float)(__GPUC_ONE __x) { return __x.__native(); }

// The same bits, as another type.
__GPUC_INTRINSIC short __GPUC_NAMED(__, _as_short)(__GPUC_ONE __x) { return __builtin_bit_cast(short, __x); }
__GPUC_INTRINSIC unsigned short __GPUC_NAMED(__, _as_ushort)(__GPUC_ONE __x) { return __builtin_bit_cast(short, __x); }
__GPUC_INTRINSIC __GPUC_ONE __GPUC_NAMED(__short_as_, )(short __bits) { return __builtin_bit_cast(__GPUC_ONE, __bits); }
__GPUC_INTRINSIC __GPUC_ONE __GPUC_NAMED(__ushort_as_, )(unsigned short __bits) { return __GPUC_ONE_RAW{__bits}; }

// Pairs and floats.
__GPUC_INTRINSIC __GPUC_TWO __GPUC_NAMED(__floats2, 2_rn)(float __low, float __high) {
  return {__GPUC_ONE::__of(__low), __GPUC_ONE::__of(__high)};
}
__GPUC_INTRINSIC __GPUC_TWO __GPUC_NAMED(__float2, 2_rn)(float __x) { return __GPUC_NAMED(__floats2, 2_rn)(__x, __x); }
__GPUC_INTRINSIC __GPUC_TWO __GPUC_NAMED(__float22, 2_rn)(float2 __v) { return __GPUC_NAMED(__floats2, 2_rn)(__v.x, __v.y); }
__GPUC_INTRINSIC float __low2float(__GPUC_TWO __v) { return __v.x.__native(); }
__GPUC_INTRINSIC float __high2float(__GPUC_TWO __v) { return __v.y.__native(); }
__GPUC_INTRINSIC float2 __GPUC_NAMED(__, 22float2)(__GPUC_TWO __v) { return {__low2float(__v), __high2float(__v)}; }

// Pairs and their halves.
__GPUC_INTRINSIC __GPUC_ONE __GPUC_NAMED(__low2, )(__GPUC_TWO __v) { return __v.x; }
__GPUC_INTRINSIC __GPUC_ONE __GPUC_NAMED(__high2, )(__GPUC_TWO __v) { return __v.y; }
__GPUC_INTRINSIC __GPUC_TWO __GPUC_NAMED(make_, 2)(__GPUC_ONE __low, __GPUC_ONE __high) { return {__low, __high}; }
__GPUC_INTRINSIC __GPUC_TWO __GPUC_NAMED(__halves2, 2)(__GPUC_ONE __low, __GPUC_ONE __high) { return {__low, __high}; }
__GPUC_INTRINSIC __GPUC_TWO __GPUC_TWIN(__GPUC_ONE __x) { return {__x, __x}; }
__GPUC_INTRINSIC __GPUC_TWO __GPUC_NAMED(__low2, 2)(__GPUC_TWO __v) { return {__v.x, __v.x}; }
__GPUC_INTRINSIC __GPUC_TWO __GPUC_NAMED(__high2, 2)(__GPUC_TWO __v) { return {__v.y, __v.y}; }
__GPUC_INTRINSIC __GPUC_TWO __GPUC_NAMED(__lows2, 2)(__GPUC_TWO __a, __GPUC_TWO __b) { return {__a.x, __b.x}; }
__GPUC_INTRINSIC __GPUC_TWO __GPUC_NAMED(__highs2, 2)(__GPUC_TWO __a, __GPUC_TWO __b) { return {__a.y, __b.y}; }
__GPUC_INTRINSIC __GPUC_TWO __lowhigh2highlow(__GPUC_TWO __v) { return {__v.y, __v.x}; }
