/* What <gtest/gtest.h> and <gpuc/test.h> share: the calls to the test runner, and the macros that
 * only a GPU test needs. */
#ifndef _GPUC_TEST_ABI_H
#define _GPUC_TEST_ABI_H

#include <gpuc/defs.h>
#include <gpuc/test_numbers.h>

__GPUC_BEGIN

struct __gpuc_test_text {
  char *data;
  unsigned long size, capacity;
};

struct __gpuc_test_trace {
  const struct __gpuc_test_trace *outer;
  const char *file;
  unsigned line;
  struct __gpuc_test_text note;
};

#define __GPUC_TEST_HAS_FIELD(type, field, offset, size) \
  (__builtin_offsetof(type, field) == offset && sizeof(__typeof__(((type *)0)->field)) == size)
_Static_assert(__GPUC_TEST_LAYOUTS_MATCH, "these structs differ from those in rpc-proto/test_abi");

typedef void __gpuc_test_function(void *);

void __gpuc_test_open(unsigned __kind, const char *__file, unsigned __line, const char *__heading);
void __gpuc_test_put(unsigned __field_and_format, unsigned long __word, const void *__bytes, unsigned long __size);
void __gpuc_test_close(void);
void __gpuc_test_append(struct __gpuc_test_text *, unsigned __format, unsigned long __word, const void *__bytes,
                        unsigned long __size);
void __gpuc_test_append_real(struct __gpuc_test_text *, unsigned __format, unsigned long __bits);
const struct __gpuc_test_trace *__gpuc_test_set_trace(const struct __gpuc_test_trace *);
/* A bit for each kind of result that this thread has had in this test. */
unsigned __gpuc_test_results(void);
unsigned __gpuc_test_fatal_failures(void);
void __gpuc_test_restore(unsigned __results, unsigned __fatal_failures);
void *__gpuc_test_argument(void);
void __gpuc_test_take_flags(int *__argc, char **__argv);
void __gpuc_test_pause(void);
int __gpuc_test_verdict(void);

/* For code that a passing test does not run. It is not inlined, since a driver compiles the whole image. */
#define __GPUC_TEST_COLD __attribute__((__noinline__, __cold__))

static __inline__ void __gpuc_test_number(unsigned long __number) { __gpuc_test_put(__GPUC_NUMBER, __number, 0, 0); }

__GPUC_TEST_COLD static __inline__ void __gpuc_test_declare(unsigned __kind, const char *__file, unsigned __line,
                                                            const char *__heading, __gpuc_test_function *__function) {
  __gpuc_test_open(__kind, __file, __line, __heading);
  __gpuc_test_number((unsigned long)__function);
  __gpuc_test_close();
}

__GPUC_TEST_COLD static __inline__ void __gpuc_test_grid(const char *__file, unsigned __line, const char *__heading,
                                                         const long *__axes) {
  int __axis;
  __gpuc_test_open(__GPUC_GRID, __file, __line, __heading);
  for (__axis = 0; __axis < 6; __axis++) __gpuc_test_number((unsigned long)__axes[__axis]);
  __gpuc_test_close();
}

/* The distance between two numbers in ulps, from their bits. The two zeros are the same number. */
static __inline__ unsigned long __gpuc_test_steps(unsigned long __a, unsigned long __b, unsigned long __sign) {
  __a = __a & __sign ? __sign - (__a ^ __sign) : __sign + __a;
  __b = __b & __sign ? __sign - (__b ^ __sign) : __sign + __b;
  return __a > __b ? __a - __b : __b - __a;
}

/* A NaN has the largest distance from every number. */
static __inline__ unsigned long __gpuc_test_narrow_ulps(unsigned __x, unsigned __y, unsigned __infinity) {
  if ((__x & 0x7fff) > __infinity || (__y & 0x7fff) > __infinity) return ~0ul;
  return __gpuc_test_steps(__x, __y, 0x8000);
}

static __inline__ unsigned long __gpuc_test_half_ulps(_Float16 __a, _Float16 __b) {
  return __gpuc_test_narrow_ulps(__builtin_bit_cast(unsigned short, __a), __builtin_bit_cast(unsigned short, __b), 0x7c00);
}

static __inline__ unsigned long __gpuc_test_bf16_ulps(__bf16 __a, __bf16 __b) {
  return __gpuc_test_narrow_ulps(__builtin_bit_cast(unsigned short, __a), __builtin_bit_cast(unsigned short, __b), 0x7f80);
}

static __inline__ unsigned long __gpuc_test_float_ulps(float __a, float __b) {
  unsigned __x = __builtin_bit_cast(unsigned, __a), __y = __builtin_bit_cast(unsigned, __b);
  if (__x << 1 > 0xffu << 24 || __y << 1 > 0xffu << 24) return ~0ul;
  return __gpuc_test_steps(__x, __y, 1ul << 31);
}

static __inline__ unsigned long __gpuc_test_double_ulps(double __a, double __b) {
  unsigned long __x = __builtin_bit_cast(unsigned long, __a), __y = __builtin_bit_cast(unsigned long, __b);
  if (__x << 1 > 0x7fful << 53 || __y << 1 > 0x7fful << 53) return ~0ul;
  return __gpuc_test_steps(__x, __y, 1ul << 63);
}

/* Starts the operand that says how far apart two numbers are. */
static __inline__ void __gpuc_test_put_ulps(unsigned long __ulps) {
  if (__ulps == ~0ul)
    __gpuc_test_put(__GPUC_OPERAND, 0, "nan", 3);
  else
    __gpuc_test_put(__GPUC_OPERAND | __GPUC_UNSIGNED << 8, __ulps, 0, 0);
}

static __inline__ int __gpuc_test_near(double __a, double __b, double __error) {
  return __builtin_fabs(__a - __b) <= __error || (__a == __b && __error >= 0);
}

__attribute__((__noinline__)) static __inline__ int __gpuc_test_same_text(const char *__a, const char *__b,
                                                                          int __ignore_case) {
  if (!__a || !__b) return __a == __b;
  for (;; __a++, __b++) {
    int __is_letter = (unsigned)((*__a | 32) - 'a') < 26;
    if (*__a != *__b && !(__ignore_case && __is_letter && (*__a ^ *__b) == 32)) return 0;
    if (!*__a) return 1;
  }
}

__GPUC_END

#define __GPUC_TEST_GRID(id, heading, bx, by, bz, tx, ty, tz)                                \
  __attribute__((__constructor__)) static void id(void) {                                    \
    const long __axes[] = {(long)(bx), (long)(by), (long)(bz), (long)(tx), (long)(ty), (long)(tz)}; \
    __gpuc_test_grid(__FILE__, __LINE__, heading, __axes);                                   \
  }                                                                                          \
  struct __gpuc_test_takes_a_semicolon

/* The grid of one test, or of each test of a suite that has none of its own. */
#define TEST_GRID_3D(suite, name, bx, by, bz, tx, ty, tz) \
  __GPUC_TEST_GRID(suite##_##name##_Grid, #suite __GPUC_AND #name, bx, by, bz, tx, ty, tz)
#define TEST_GRID(suite, name, blocks, threads) TEST_GRID_3D(suite, name, blocks, 1, 1, threads, 1, 1)
#define TEST_SUITE_GRID(suite, blocks, threads) __GPUC_TEST_GRID(suite##_SuiteGrid, #suite, blocks, 1, 1, threads, 1, 1)

#define __GPUC_TEST_SHARED(id, heading, bytes)                         \
  __attribute__((__constructor__)) static void id(void) {              \
    __gpuc_test_open(__GPUC_SHARED_BYTES, __FILE__, __LINE__, heading); \
    __gpuc_test_number((unsigned long)(bytes));                        \
    __gpuc_test_close();                                               \
  }                                                                    \
  struct __gpuc_test_takes_a_semicolon

/* The same for the size of each block's `extern __shared__` array. */
#define TEST_SHARED(suite, name, bytes) __GPUC_TEST_SHARED(suite##_##name##_Shared, #suite __GPUC_AND #name, bytes)
#define TEST_SUITE_SHARED(suite, bytes) __GPUC_TEST_SHARED(suite##_SuiteShared, #suite, bytes)

#define __GPUC_TEST_FUNCTION(kind, id, heading)                            \
  static void id(void);                                                    \
  static void __gpuc_##id(void *__argument) { (void)__argument, id(); }    \
  __attribute__((__constructor__)) static void id##_Declare(void) {        \
    __gpuc_test_declare(kind, __FILE__, __LINE__, heading, __gpuc_##id);   \
  }                                                                        \
  static void id(void)

/* In CUDA and HIP: what stands for a host program's code, and what runs on a grid. */
#ifdef __GPUC_MARK
#define __GPUC_HOST_ENTRY __GPUC_MARK("host_entry")
#define __GPUC_GRID_ENTRY __GPUC_MARK("grid_entry")
#else
#define __GPUC_HOST_ENTRY
#define __GPUC_GRID_ENTRY
#endif

/* A check that runs on one thread, once all the blocks of a test have ended. */
#define TEST_AFTER(suite, name) \
  __GPUC_HOST_ENTRY __GPUC_TEST_FUNCTION(__GPUC_AFTER, suite##_##name##_After, #suite __GPUC_AND #name)

#endif
