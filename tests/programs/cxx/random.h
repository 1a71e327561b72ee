// Seeded values that are the same with every compiler and library.
#include <cstdint>
#include <cstring>

struct Random {
  std::uint64_t state;

  std::uint64_t next() {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state ^ state >> 29) * 0xbf58476d1ce4e5b9u ^ state >> 32;
  }
  int below(int limit) { return int((next() >> 20) % limit); }

  // Of any length and either sign.
  std::int64_t integer() {
    const int shift = below(64);
    return std::int64_t(next()) >> shift;
  }

  // A short decimal, a number of an everyday size, or any finite number.
  double real() {
    const int kind = below(4);
    const std::uint64_t exponent = kind == 1 ? below(2047) : 1023 - 30 + below(60);
    const std::uint64_t bits = (next() & ~(std::uint64_t(2047) << 52)) | exponent << 52;
    double value;
    std::memcpy(&value, &bits, sizeof value);
    return kind == 0 ? (below(20000) - 10000) / 100.0 : value;
  }
};
