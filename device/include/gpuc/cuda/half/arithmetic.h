// Arithmetic and math. See define.h.

// `body` is an expression of the compiler's types, which serves a number and a vector alike.
#define __GPUC_UNARY(one, two, body)                                                              \
  __GPUC_INTRINSIC __GPUC_ONE one(__GPUC_ONE __v) { auto __a = __v.__native(); return __v.__of(body); } \
  __GPUC_INTRINSIC __GPUC_TWO two(__GPUC_TWO __v) { auto __a = __v.__vector(); return __v.__of_vector(body); }
#define __GPUC_BINARY(one, two, body, ...)                          \
  __GPUC_INTRINSIC __GPUC_ONE one(__GPUC_ONE __v, __GPUC_ONE __w) { \
    __VA_ARGS__ auto __a = __v.__native(), __b = __w.__native();    \
    return __v.__of(body);                                          \
  }                                                                 \
  __GPUC_INTRINSIC __GPUC_TWO two(__GPUC_TWO __v, __GPUC_TWO __w) { \
    __VA_ARGS__ auto __a = __v.__vector(), __b = __w.__vector();    \
    return __v.__of_vector(body);                                   \
  }

// The forms with _rn are never fused with another operation.
#define __GPUC_BASIC(name, op)                                                                               \
  __GPUC_BINARY(name, name##2, __a op __b, )                                                                 \
  __GPUC_BINARY(name##_rn, name##2_rn, __a op __b, _Pragma("clang fp contract(off)"))                        \
  __GPUC_INTRINSIC __GPUC_ONE name##_sat(__GPUC_ONE __a, __GPUC_ONE __b) {                                   \
    return __a.__of(__gpuc::narrow::saturate(name(__a, __b).__native()));                                    \
  }                                                                                                          \
  __GPUC_INTRINSIC __GPUC_TWO name##2_sat(__GPUC_TWO __a, __GPUC_TWO __b) {                                  \
    return {name##_sat(__a.x, __b.x), name##_sat(__a.y, __b.y)};                                             \
  }

__GPUC_BASIC(__hadd, +)
__GPUC_BASIC(__hsub, -)
__GPUC_BASIC(__hmul, *)
__GPUC_BINARY(__hdiv, __h2div, __a / __b, )
__GPUC_BINARY(__hmax, __hmax2, __builtin_elementwise_maximumnum(__a, __b), )
__GPUC_BINARY(__hmin, __hmin2, __builtin_elementwise_minimumnum(__a, __b), )
__GPUC_BINARY(__hmax_nan, __hmax2_nan, __builtin_elementwise_maximum(__a, __b), )
__GPUC_BINARY(__hmin_nan, __hmin2_nan, __builtin_elementwise_minimum(__a, __b), )
__GPUC_UNARY(__hneg, __hneg2, -__a)
__GPUC_UNARY(__habs, __habs2, __builtin_elementwise_abs(__a))
__GPUC_UNARY(hceil, h2ceil, __builtin_elementwise_ceil(__a))
__GPUC_UNARY(hfloor, h2floor, __builtin_elementwise_floor(__a))
__GPUC_UNARY(hrint, h2rint, __builtin_elementwise_roundeven(__a))
__GPUC_UNARY(htrunc, h2trunc, __builtin_elementwise_trunc(__a))
__GPUC_UNARY(hrcp, h2rcp, __GPUC_NATIVE(1) / __a)

__GPUC_INTRINSIC __GPUC_ONE __hfma(__GPUC_ONE __a, __GPUC_ONE __b, __GPUC_ONE __c) {
  return __a.__of(__builtin_elementwise_fma(__a.__native(), __b.__native(), __c.__native()));
}
__GPUC_INTRINSIC __GPUC_TWO __hfma2(__GPUC_TWO __a, __GPUC_TWO __b, __GPUC_TWO __c) {
  return __a.__of_vector(__builtin_elementwise_fma(__a.__vector(), __b.__vector(), __c.__vector()));
}

#define __GPUC_CLAMPED_FMA(suffix, clamp)                                                       \
  __GPUC_INTRINSIC __GPUC_ONE __hfma##suffix(__GPUC_ONE __a, __GPUC_ONE __b, __GPUC_ONE __c) {  \
    return __a.__of(__gpuc::narrow::clamp(__hfma(__a, __b, __c).__native()));                   \
  }                                                                                             \
  __GPUC_INTRINSIC __GPUC_TWO __hfma2##suffix(__GPUC_TWO __a, __GPUC_TWO __b, __GPUC_TWO __c) { \
    return {__hfma##suffix(__a.x, __b.x, __c.x), __hfma##suffix(__a.y, __b.y, __c.y)};          \
  }
__GPUC_CLAMPED_FMA(_sat, saturate)
__GPUC_CLAMPED_FMA(_relu, relu)

// a * b + c, where each pair is a complex number.
__GPUC_INTRINSIC __GPUC_TWO __hcmadd(__GPUC_TWO __a, __GPUC_TWO __b, __GPUC_TWO __c) {
  return __hfma2({__hneg(__a.y), __a.y}, {__b.y, __b.x}, __hfma2({__a.x, __a.x}, __b, __c));
}

#define __GPUC_MATH(name, function)                                                                   \
  __GPUC_INTRINSIC __GPUC_ONE h##name(__GPUC_ONE __x) { return __x.__of(::function(__x.__native())); } \
  __GPUC_INTRINSIC __GPUC_TWO h2##name(__GPUC_TWO __v) { return {h##name(__v.x), h##name(__v.y)}; }
__GPUC_MATH(cos, __GPUC_C_NAME(cos))
__GPUC_MATH(exp, __GPUC_C_NAME(exp))
__GPUC_MATH(exp10, __GPUC_C_NAME(exp10))
__GPUC_MATH(exp2, __GPUC_C_NAME(exp2))
__GPUC_MATH(log, __GPUC_C_LOG)
__GPUC_MATH(log10, __GPUC_C_NAME(log10))
__GPUC_MATH(log2, __GPUC_C_NAME(log2))
__GPUC_MATH(rsqrt, __GPUC_C_NAME(rsqrt))
__GPUC_MATH(sin, __GPUC_C_NAME(sin))
__GPUC_MATH(sqrt, __GPUC_C_NAME(sqrt))
__GPUC_MATH(tanh, __GPUC_C_NAME(tanh))
__GPUC_MATH(tanh_approx, __GPUC_C_NAME(tanh))

#define __GPUC_OPERATOR(T, op, function)                                                          \
  __GPUC_INTRINSIC T operator op(const T &__a, const T &__b) { return function(__a, __b); }       \
  __GPUC_INTRINSIC T &operator op##=(T &__a, const T &__b) { return __a = function(__a, __b); }
#define __GPUC_STEP(T, op, step)                                                     \
  __GPUC_INTRINSIC T &operator op(T &__a) { return __a step; }                       \
  __GPUC_INTRINSIC T operator op(T &__a, int) { const T __old = __a; return __a step, __old; }
#define __GPUC_OPERATORS(T, suffix, divide, ...)                          \
  __GPUC_OPERATOR(T, +, __hadd##suffix)                                   \
  __GPUC_OPERATOR(T, -, __hsub##suffix)                                   \
  __GPUC_OPERATOR(T, *, __hmul##suffix)                                   \
  __GPUC_OPERATOR(T, /, divide)                                           \
  __GPUC_STEP(T, ++, += (__VA_ARGS__))                                    \
  __GPUC_STEP(T, --, -= (__VA_ARGS__))                                    \
  __GPUC_INTRINSIC T operator+(const T &__a) { return __a; }              \
  __GPUC_INTRINSIC T operator-(const T &__a) { return __hneg##suffix(__a); }

#ifdef __GPUC_ONE_OPERATORS
__GPUC_OPERATORS(__GPUC_ONE, , __hdiv, __GPUC_ONE::__of(1))
#endif
#ifdef __GPUC_TWO_OPERATORS
__GPUC_OPERATORS(__GPUC_TWO, 2, __h2div, __GPUC_TWO(__GPUC_ONE::__of(1), __GPUC_ONE::__of(1)))
#endif

#undef __GPUC_BASIC
#undef __GPUC_BINARY
#undef __GPUC_CLAMPED_FMA
#undef __GPUC_MATH
#undef __GPUC_OPERATOR
#undef __GPUC_OPERATORS
#undef __GPUC_STEP
#undef __GPUC_UNARY
