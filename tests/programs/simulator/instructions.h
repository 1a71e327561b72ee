// Runs one PTX instruction at a time over edge values, on one warp, and prints a line with its name and
// a digest. Given names as arguments, it prints those instructions' operands and results instead.
#pragma once

#include <gpuintrin.h>
#include <string.h>

#include "digest.h"

enum { ROUNDS = 48, LANES = 32 };

// What an operand holds. Each kind has a C type and a register constraint.
enum Kind { H, R, L, COUNT8, DIVISOR, WIDE_DIVISOR, F16, F16X2, BF16, BF16X2, F32, F64 };
#define REGISTER_H uint16_t, "h"
#define REGISTER_R uint32_t, "r"
#define REGISTER_L uint64_t, "l"
#define REGISTER_COUNT8 REGISTER_R
#define REGISTER_DIVISOR REGISTER_R
#define REGISTER_WIDE_DIVISOR REGISTER_L
#define REGISTER_F16 REGISTER_H
#define REGISTER_F16X2 REGISTER_R
#define REGISTER_BF16 REGISTER_H
#define REGISTER_BF16X2 REGISTER_R
#define REGISTER_F32 REGISTER_R
#define REGISTER_F64 REGISTER_L

// A float whose exponent is often extreme or near 1, and whose significand is often short or full.
static uint64_t edgy_float(uint64_t random, int exponent_bits, int fraction_bits) {
  uint64_t top = (1u << exponent_bits) - 1, pick = random >> 8;
  uint64_t exponents[] = {0, top, pick % 3, top - 1, pick, top / 2 + pick % 66, top / 2 - 2 + pick % 4, top / 2 + pick % 2};
  uint64_t bits = scramble(random), fractions[] = {0, bits, edgy_bits(bits), bits << (fraction_bits - 3)};
  uint64_t sign_and_exponent = (random >> 5 & 1) << exponent_bits | (exponents[random & 7] & top);
  return sign_and_exponent << fraction_bits | (fractions[random >> 3 & 3] & ((1ull << fraction_bits) - 1));
}

static uint64_t operand(enum Kind kind, uint64_t random) {
  switch (kind) {
  case COUNT8: return random % 70;
  // Neither zero nor -1, for which division is not defined.
  case DIVISOR: case WIDE_DIVISOR: return (edgy_bits(random) | 2) & ~4ull;
  case F16: return edgy_float(random, 5, 10);
  case F16X2: return edgy_float(random, 5, 10) << 16 | edgy_float(scramble(~random), 5, 10);
  case BF16: return edgy_float(random, 8, 7);
  case BF16X2: return edgy_float(random, 8, 7) << 16 | edgy_float(scramble(~random), 8, 7);
  case F32: return edgy_float(random, 8, 23);
  case F64: return edgy_float(random, 11, 52);
  default: return edgy_bits(random);
  }
}

// The ISA does not say which NaN most instructions give.
static uint64_t without_nan(enum Kind kind, uint64_t bits) {
  switch (kind) {
  case F16: case F16X2: case BF16: case BF16X2:
    for (int shift = 0; shift < 32; shift += 16)
      if ((bits >> shift & 0x7fff) > (kind < BF16 ? 0x7c00 : 0x7f80))
        bits |= 0xffffull << shift;
    return bits;
  case F32: return (bits & 0x7fffffff) > 0x7f800000 ? ~0ull : bits;
  case F64: return bits << 1 > 0x7ffull << 53 ? ~0ull : bits;
  default: return bits;
  }
}

static uint64_t operands[3][ROUNDS][LANES], results[ROUNDS][LANES];

HELPER void prepare(enum Kind a, enum Kind b, enum Kind c) {
  static enum Kind prepared[LANES][3] = {[0 ... LANES - 1] = {-1u, -1u, -1u}};
  enum Kind kinds[] = {a, b, c};
  uint32_t lane = __gpu_lane_id();
  for (int i = 0; i < 3; i++) {
    for (int round = 0; round < ROUNDS && prepared[lane][i] != kinds[i]; round++)
      operands[i][round][lane] = operand(kinds[i], scramble((uint64_t)((i + 1) * ROUNDS + round) * LANES + lane));
    prepared[lane][i] = kinds[i];
  }
}

static char **detailed;

HELPER void start(int argc, char **argv) {
  if (__gpu_lane_id() == 0)
    detailed = argv + (argc > 0);
  __gpu_sync_lane(~0u);
}

HELPER void print_values(const char *name) {
#pragma nounroll
  for (int at = 0; at < ROUNDS * LANES; at++) {
    int round = at / LANES, lane = at % LANES;
    printf("%s %llx %llx %llx: %llx\n", name, operands[0][round][lane], operands[1][round][lane], operands[2][round][lane],
           results[round][lane]);
  }
}

HELPER void finish(const char *name, enum Kind kind) {
  uint32_t lane = __gpu_lane_id();
  uint64_t sum = lane;
  for (int round = 0; round < ROUNDS; round++)
    sum = scramble(sum + without_nan(kind, results[round][lane])) + 1;
  for (uint32_t step = 1; step < LANES; step *= 2)
    sum += __gpu_shuffle_idx_u64(~0u, lane ^ step, sum, LANES);
  __gpu_sync_lane(~0u);
  if (lane == 0 && !*detailed)
    printf("%-28s %016llx\n", name, (unsigned long long)sum);
  for (char **wanted = detailed; lane == 0 && *wanted; wanted++)
    if (!strcmp(*wanted, name))
      print_values(name);
  __gpu_sync_lane(~0u);
}

// Runs `code` with the result as %0 and the operands as %1 to %3.
#define RUN(name, code, d, a, b, c)                                                                \
  prepare(a, b, c);                                                                                \
  EACH_ROUND(code, REGISTER_##d, REGISTER_##a, REGISTER_##b, REGISTER_##c)                         \
  finish(name, d);
#define EACH_ROUND(...) EACH_ROUND_OF(__VA_ARGS__)
#define EACH_ROUND_OF(code, D, d, A, a, B, b, C, c)                                                \
  _Pragma("nounroll") for (uint32_t round = 0, lane = __gpu_lane_id(); round < ROUNDS; round++) {  \
    D result;                                                                                      \
    __asm__ volatile(code : "=&" d(result) : a((A)operands[0][round][lane]),                       \
                     b((B)operands[1][round][lane]), c((C)operands[2][round][lane]));              \
    results[round][lane] = result;                                                                 \
  }

#define UNARY(op, d, a) RUN(op, op " %0, %1;", d, a, a, a)
#define BINARY(op, d, a, b) RUN(op, op " %0, %1, %2;", d, a, b, b)
#define TERNARY(op, d, a, b, c) RUN(op, op " %0, %1, %2, %3;", d, a, b, c)
#define PREDICATE(op, arguments, a) RUN(op, "{ .reg .pred p; " op " p, " arguments "; selp.b32 %0, 1, 0, p; }", R, a, a, a)
