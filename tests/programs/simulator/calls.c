// Every way to pass arguments and to branch.
//
// build: -O0
// build: -O2
// run:
// compare: host
#include <stdarg.h>

#include "digest.h"

#define CALLED __attribute__((noinline)) static

enum { CASES = 100 };

typedef struct { char tag; double weight; short counts[3]; } Mixed;
typedef struct { unsigned char bytes[3]; } Tiny;
typedef struct { uint64_t words[20]; } Large;
typedef struct __attribute__((packed)) { char first; uint32_t second; } Packed;
typedef struct { _Alignas(16) float x; float y, z, w; } Aligned;

CALLED Mixed change_mixed(Mixed mixed, signed char step, unsigned short index) {
  mixed.tag ^= 1, mixed.weight += step, mixed.counts[index % 3] = step;
  return mixed;
}

CALLED Tiny rotate_tiny(Tiny tiny) { return (Tiny){{tiny.bytes[2], tiny.bytes[0], tiny.bytes[1]}}; }
CALLED void increment(uint64_t *word) { ++*word; }
CALLED Packed swap_packed(Packed packed) { return (Packed){(char)(packed.second & 63), (uint32_t)packed.first}; }
CALLED Aligned turn_aligned(_Bool flip, Aligned v) { return flip ? (Aligned){v.w, v.z, v.y, v.x} : v; }
CALLED unsigned __int128 widen(char pad, unsigned __int128 value) { return value << pad; }

CALLED Large change_large(Large large, unsigned index) {
  increment(&large.words[index % 20]);
  return large;
}

static void structs_by_value(void) {
  Mixed mixed = {'a', 0.25, {1, 2, 3}};
  Tiny tiny = {{1, 2, 3}};
  Large large = {{0}};
  Aligned aligned = {1, 2, 3, 4};
  for (int i = 0; i < CASES; i++) {
    uint64_t n = random_integer();
    Large before = large;
    large = change_large(before, (unsigned)n), absorb(before.words[i % 20]), absorb(large.words[i % 20]);
    mixed = change_mixed(mixed, (signed char)n, (unsigned short)(n >> 8));
    absorb(mixed.tag), absorb_real(mixed.weight), absorb(mixed.counts[i % 3]);
    tiny = rotate_tiny(tiny), absorb(tiny.bytes[n % 3]);
    absorb(swap_packed(swap_packed((Packed){(char)i, (uint32_t)n})).second);
    aligned = turn_aligned(n & 1, aligned), absorb_real(aligned.y);
    absorb((uint64_t)(widen((char)i, n) >> 64));
  }
  report("structs by value");
}

CALLED void absorb_list(const char *types, va_list list) {
  for (; *types; types++) {
    switch (*types) {
    case 'i': absorb(va_arg(list, int)); break;
    case 'l': absorb(va_arg(list, uint64_t)); break;
    case 'd': absorb_real(va_arg(list, double)); break;
    case 's': absorb(*va_arg(list, const char *)); break;
    case 't': absorb(va_arg(list, Tiny).bytes[2]); break;
    default: absorb_real(va_arg(list, Mixed).weight);
    }
  }
}

CALLED void absorb_twice(const char *types, ...) {
  va_list list, copy;
  va_start(list, types);
  va_copy(copy, list);
  absorb_list(types, list), absorb_list(types, copy);
  va_end(copy), va_end(list);
}

static void variable_arguments(void) {
  for (int i = 0; i < CASES; i++) {
    uint64_t n = random_integer();
    absorb_twice("");
    absorb_twice("ildids", (signed char)n, n, (float)i, (unsigned short)n, -0.5, &"text"[n % 4]);
    // Each struct comes first, because clang 22 misaligns one that follows a smaller one on NVPTX.
    absorb_twice("ti", (Tiny){{1, 2, (unsigned char)n}}, i);
    absorb_twice("mi", (Mixed){'m', i, {0}}, i);
  }
  report("variable arguments");
}

static int is_odd(unsigned n);
CALLED int is_even(unsigned n) { return n == 0 || is_odd(n - 1); }
CALLED int is_odd(unsigned n) { return n != 0 && is_even(n - 1); }
CALLED unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

// Each level reads the frames of the levels above it.
typedef struct Link { const struct Link *up; unsigned value; } Link;
CALLED unsigned sum_chain(const Link *up, unsigned depth) {
  if (depth > 0)
    return sum_chain(&(Link){up, depth * depth}, depth - 1) + 1;
  unsigned sum = 0;
  for (; up; up = up->up)
    sum += up->value;
  return sum;
}

static unsigned parity(unsigned n) { return (unsigned)is_even(n); }
static unsigned chain(unsigned n) { return sum_chain(0, n); }

static void recursion_through_pointers(void) {
  static unsigned (*const functions[])(unsigned) = {fibonacci, parity, chain};
  for (int i = 0; i < CASES; i++) {
    unsigned (*volatile function)(unsigned) = functions[random_bits() % COUNT(functions)];
    absorb(function(random_bits() % 12)), absorb(function == fibonacci);
  }
  report("recursion through pointers");
}

static void switches(void) {
  uint64_t state = 1;
  for (int i = 0; i < 10 * CASES; i++) {
    int steps = random_bits() % 4;
    switch (random_bits() % 12) {
    case 0: state += 3; break;
    case 1: state *= 5; __attribute__((fallthrough));
    case 2: state ^= state >> 7; break;
    case 3: continue;
    case 4: absorb(state); break;
    case 5: goto middle;
    case 7: case 8: state = ~state; break;
    case 9:
      // A loop with two entries.
      do {
        state += random_bits();
      middle:
        state = state << 1 | state >> 63;
      } while (steps--);
      break;
    default: state -= (uint64_t)steps;
    }
    absorb(state);
  }
  report("switches");
}

int main(void) { structs_by_value(), variable_arguments(), recursion_through_pointers(), switches(); }
