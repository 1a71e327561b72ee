// Integer operations at every width.
//
// build: -O0
// build: -O2
// run:
// compare: host
#include "digest.h"

enum { CASES = 200 };

typedef unsigned __int128 uint128;

HELPER uint128 random_wide(void) {
  uint128 high = random_integer();
  return high << 64 | random_integer();
}

HELPER void absorb_wide(uint128 value) {
  absorb((uint64_t)value);
  absorb((uint64_t)(value >> 64));
}

// Whatever could overflow is done in `Wrapping`, which is unsigned and no narrower than int.
#define DEFINE_TEST(name, Type, Wrapping)                                                          \
  static void name(void) {                                                                         \
    for (int i = 0; i < CASES; i++) {                                                              \
      Type a = (Type)random_wide(), b = (Type)random_wide(), result;                               \
      Wrapping x = (Wrapping)a, y = (Wrapping)b;                                                   \
      unsigned bits = 8 * sizeof a, shift = random_bits() % bits;                                  \
      absorb_wide((Type)(x + y)), absorb_wide((Type)(x - y)), absorb_wide((Type)(x * y + x));      \
      absorb_wide((Type)(~a & b)), absorb_wide(a | b), absorb_wide(a ^ b);                         \
      absorb_wide((Type)(x << shift)), absorb_wide(a >> shift), absorb_wide(a >> 3 & 15);          \
      absorb_wide((Type)(x << shift | y >> 1 >> (bits - 1 - shift)));                              \
      absorb_wide(a < b ? a : b), absorb_wide(a > b ? x - y : y - x), absorb((a > b) - (a < b));   \
      absorb_wide(a / 7), absorb_wide(a % 10), absorb_wide(a / 16);                                \
      if (b != 0 && b != (Type)-1)                                                                 \
        absorb_wide(a / b), absorb_wide(a % b);                                                    \
      absorb(__builtin_add_overflow(a, b, &result)), absorb_wide(result);                          \
      absorb(__builtin_sub_overflow(a, b, &result)), absorb_wide(result);                          \
      absorb(__builtin_mul_overflow(a, b, &result)), absorb_wide(result);                          \
      absorb((int8_t)a), absorb((uint16_t)a), absorb((int32_t)a);                                  \
    }                                                                                              \
    report(#Type);                                                                                 \
  }

DEFINE_TEST(signed_8, int8_t, unsigned)
DEFINE_TEST(unsigned_8, uint8_t, unsigned)
DEFINE_TEST(signed_16, int16_t, unsigned)
DEFINE_TEST(unsigned_16, uint16_t, unsigned)
DEFINE_TEST(signed_32, int32_t, uint32_t)
DEFINE_TEST(unsigned_32, uint32_t, uint32_t)
DEFINE_TEST(signed_64, int64_t, uint64_t)
DEFINE_TEST(unsigned_64, uint64_t, uint64_t)
DEFINE_TEST(signed_128, __int128, uint128)
DEFINE_TEST(unsigned_128, uint128, uint128)

static void bit_operations(void) {
  for (int i = 0; i < CASES; i++) {
    uint64_t wide = random_integer(), other = random_integer();
    uint32_t word = (uint32_t)wide;
    unsigned turn = other & 31;
    absorb(__builtin_popcount(word)), absorb(__builtin_popcountll(wide)), absorb(__builtin_parityll(wide));
    absorb(__builtin_clz(word | 1)), absorb(__builtin_clzll(wide | 1)), absorb(__builtin_clrsb((int)word));
    absorb(__builtin_ctz(word | 1u << 31)), absorb(__builtin_ffsll((long long)wide));
    absorb(__builtin_bswap16((uint16_t)word)), absorb(__builtin_bswap32(word)), absorb(__builtin_bswap64(wide));
    absorb(word << turn | word >> (-turn & 31)), absorb(wide >> turn | wide << (-turn & 63));
    absorb((uint64_t)word * (uint32_t)other >> 32), absorb((int64_t)(int32_t)word * (int32_t)other);
    absorb_wide((uint128)wide * other), absorb_wide((__int128)(int64_t)wide * (int64_t)other);
  }
  report("bit operations");
}

static void bit_fields(void) {
  static struct __attribute__((packed)) {
    int small : 3;
    unsigned odd : 17;
    int straddling : 30;
    uint64_t unaligned;
  } records[5];
  for (int i = 0; i < CASES; i++) {
    uint64_t value = random_integer();
    records[value % 5].small = (int)value;
    records[value % 3].odd ^= (unsigned)value;
    records[value % 4].straddling = (int)(value >> 8);
    records[value % 2].unaligned += value;
    absorb(records[i % 5].small), absorb(records[i % 5].odd);
    absorb(records[i % 5].straddling), absorb(records[i % 5].unaligned);
  }
  report("bit fields");
}

static void vectors(void) {
  typedef uint8_t Bytes __attribute__((vector_size(8)));
  typedef int16_t Shorts __attribute__((vector_size(8)));
  for (int i = 0; i < CASES; i++) {
    Bytes a = (Bytes)random_integer(), b = (Bytes)random_bits();
    absorb((uint64_t)(a + b)), absorb((uint64_t)(a * b)), absorb((uint64_t)(a < b)), absorb((uint64_t)(a >> 3));
    absorb((uint64_t)((Shorts)a >> 5)), absorb((uint64_t)((Shorts)a > (Shorts)b)), absorb(a[b[0] & 7]);
    absorb((uint64_t)__builtin_shufflevector(a, b, 9, 0, 3, 3, 15, 6, 1, 12));
  }
  report("vectors");
}

static void atomics(void) {
  static uint8_t bytes[4] __attribute__((aligned(4)));
  static int16_t shorts[2] __attribute__((aligned(4)));
  static uint64_t wide;
  for (int i = 0; i < CASES; i++) {
    uint64_t value = random_integer(), expected = value & 1 ? wide : value;
    absorb(__atomic_fetch_add(&bytes[i & 3], (uint8_t)value, __ATOMIC_RELAXED));
    absorb(__atomic_exchange_n(&shorts[i & 1], (int16_t)value, __ATOMIC_ACQ_REL));
    absorb(__atomic_fetch_nand(&wide, value, __ATOMIC_SEQ_CST) + __atomic_load_n(&shorts[0], __ATOMIC_ACQUIRE));
    absorb(__atomic_compare_exchange_n(&wide, &expected, ~value, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
    absorb(expected);
  }
  report("atomics");
}

int main(void) {
  signed_8(), unsigned_8(), signed_16(), unsigned_16(), signed_32(), unsigned_32();
  signed_64(), unsigned_64(), signed_128(), unsigned_128();
  bit_operations(), bit_fields(), vectors(), atomics();
}
