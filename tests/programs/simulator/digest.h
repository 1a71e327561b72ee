// Seeded operands, and a digest of the results, for programs that print one line for many cases.
#pragma once

#include <stdint.h>
#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

// Inlining these at every use would multiply the time that ptxas takes.
#define HELPER __attribute__((noinline, unused)) static

static inline uint64_t scramble(uint64_t x) {
  x = (x ^ x >> 31) * 0x9e3779b97f4a7c15u;
  x = (x ^ x >> 29) * 0xd6e8feb86659fd93u;
  return x ^ x >> 32;
}

// Volatile, so that the compiler cannot work the results out itself.
static volatile uint64_t random_state = 1;

HELPER uint64_t random_bits(void) {
  random_state = random_state + 1;
  return scramble(random_state);
}

// Often close to zero or to a power of two, of either sign.
static inline uint64_t edgy_bits(uint64_t random) {
  uint64_t more = scramble(random);
  switch (random & 3) {
  case 0: return more;
  case 1: return (uint64_t)((int64_t)more >> (random >> 2 & 63));
  case 2: return (1ull << (random >> 2 & 63)) + more % 3 - 1;
  default: return (~0ull << (random >> 2 & 56) << 7) + more % 3 - 1;
  }
}

HELPER uint64_t random_integer(void) { return edgy_bits(random_bits()); }

static uint64_t digest;

HELPER void absorb(uint64_t value) { digest = scramble(digest + value) + 1; }

HELPER void report(const char *name) {
  printf("%-28s %016llx\n", name, (unsigned long long)digest);
  digest = 0;
}

static inline uint64_t bits_of_double(double value) {
  uint64_t bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return bits;
}

// Machines differ in which NaN they make.
HELPER void absorb_real(double value) { absorb(value != value ? 1 : bits_of_double(value)); }
