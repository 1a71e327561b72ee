/* No include guard: each inclusion follows the current NDEBUG. */
#include <gpuc/defs.h>

#undef assert

#ifdef NDEBUG
#define assert(...) ((void)0)
#else
__GPUC_BEGIN
__GPUC_NORETURN void __assert_fail(const char *, const char *, unsigned, const char *);
__GPUC_END

#ifdef __cplusplus
#define assert(...) \
    (static_cast<bool>(__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif
#endif

#if !defined(__cplusplus) && defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L && __STDC_VERSION__ < 202311L
#undef static_assert
#define static_assert _Static_assert
#endif
