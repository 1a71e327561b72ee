// Comparisons. Those with a `u` are true if either side is a NaN, and the others false. See define.h.

// For a pair there are three: 1.0 in each half that passes, 0xffff there, and whether both pass.
#define __GPUC_COMPARISON(name, test)                                                               \
  __GPUC_INTRINSIC bool __h##name(__GPUC_ONE __v, __GPUC_ONE __w) {                                 \
    const auto __a = __v.__native(), __b = __w.__native();                                          \
    return test;                                                                                    \
  }                                                                                                 \
  __GPUC_INTRINSIC __GPUC_TWO __h##name##2(__GPUC_TWO __a, __GPUC_TWO __b) {                        \
    return {__GPUC_ONE::__of(__h##name(__a.x, __b.x)), __GPUC_ONE::__of(__h##name(__a.y, __b.y))};  \
  }                                                                                                 \
  __GPUC_INTRINSIC unsigned __h##name##2_mask(__GPUC_TWO __a, __GPUC_TWO __b) {                     \
    return (__h##name(__a.x, __b.x) ? 0xffffu : 0) | (__h##name(__a.y, __b.y) ? 0xffff0000u : 0);   \
  }                                                                                                 \
  __GPUC_INTRINSIC bool __hb##name##2(__GPUC_TWO __a, __GPUC_TWO __b) {                             \
    return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y);                                      \
  }

__GPUC_COMPARISON(eq, __a == __b)
__GPUC_COMPARISON(ne, __a < __b || __a > __b)
__GPUC_COMPARISON(lt, __a < __b)
__GPUC_COMPARISON(le, __a <= __b)
__GPUC_COMPARISON(gt, __a > __b)
__GPUC_COMPARISON(ge, __a >= __b)
__GPUC_COMPARISON(equ, !(__a < __b || __a > __b))
__GPUC_COMPARISON(neu, __a != __b)
__GPUC_COMPARISON(ltu, !(__a >= __b))
__GPUC_COMPARISON(leu, !(__a > __b))
__GPUC_COMPARISON(gtu, !(__a <= __b))
__GPUC_COMPARISON(geu, !(__a < __b))

__GPUC_INTRINSIC bool __hisnan(__GPUC_ONE __x) { return __GPUC_C_NAME(isnan)(__x.__native()); }
__GPUC_INTRINSIC __GPUC_TWO __hisnan2(__GPUC_TWO __v) {
  return {__GPUC_ONE::__of(__hisnan(__v.x)), __GPUC_ONE::__of(__hisnan(__v.y))};
}
// With the infinity's sign.
__GPUC_INTRINSIC int __hisinf(__GPUC_ONE __x) { return __builtin_isinf_sign(float(__x.__native())); }

#define __GPUC_OPERATOR(T, op, function) \
  __GPUC_INTRINSIC bool operator op(const T &__a, const T &__b) { return function(__a, __b); }
#define __GPUC_OPERATORS(T, prefix, suffix)                                                 \
  __GPUC_OPERATOR(T, ==, prefix##eq##suffix) __GPUC_OPERATOR(T, !=, prefix##neu##suffix)    \
  __GPUC_OPERATOR(T, <, prefix##lt##suffix) __GPUC_OPERATOR(T, <=, prefix##le##suffix)      \
  __GPUC_OPERATOR(T, >, prefix##gt##suffix) __GPUC_OPERATOR(T, >=, prefix##ge##suffix)

#ifdef __GPUC_ONE_OPERATORS
__GPUC_OPERATORS(__GPUC_ONE, __h, )
#endif
// As in CUDA, both halves must pass, even for `!=`.
#ifdef __GPUC_TWO_OPERATORS
__GPUC_OPERATORS(__GPUC_TWO, __hb, 2)
#endif

#undef __GPUC_COMPARISON
#undef __GPUC_OPERATOR
#undef __GPUC_OPERATORS
