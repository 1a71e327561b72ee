#include <gtest/gtest.h>

#include "histogram.cuh"

constexpr int kQuads = 500, kBins = 100;
float4 samples[kQuads];
unsigned counts[kBins];

struct Histogram : testing::Test {
  static void SetUpTestSuite() {
    // In place of cudaMemcpyToSymbol.
    histogram_range = {0, kBins};
    memset(counts, 0, sizeof counts);
    for (int i = 0; i < kQuads; i++) samples[i] = make_float4(i % kBins + 0.5f, 42.25f, -7, 1e30f);
  }
};

TEST_GRID(Histogram, CountsEverySampleOnce, 4, 64);
TEST_SHARED(Histogram, CountsEverySampleOnce, sizeof counts);
TEST_F(Histogram, CountsEverySampleOnce) { histogram_kernel(samples, kQuads, counts, kBins); }
TEST_AFTER(Histogram, CountsEverySampleOnce) {
  for (int bin = 0; bin < kBins; bin++) {
    const bool is_crowded = bin == 0 || bin == 42 || bin == kBins - 1;
    EXPECT_EQ(counts[bin], unsigned(kQuads / kBins + is_crowded * kQuads)) << "in bin " << bin;
  }
}
