#include <gtest/gtest.h>

#include <algorithm>

#include "softmax.cuh"

constexpr int kLines = 5, kWidth = 90;
alignas(__half2) __half logits[kLines][kWidth], probabilities[kLines][kWidth];

struct Softmax : testing::Test {
  // The later rows would overflow even a float, but for the kernel's shift.
  static void SetUpTestSuite() {
    for (int line = 0; line < kLines; line++)
      for (int i = 0; i < kWidth; i++) logits[line][i] = __float2half(100 * line + i * 29 % 47 * 0.25f);
  }
};

TEST_GRID_3D(Softmax, IsWithinAnUlpOfDoubles, 2, 1, 1, 32, 4, 1);
TEST_F(Softmax, IsWithinAnUlpOfDoubles) {
  softmax_kernel(reinterpret_cast<__half2 *>(logits), reinterpret_cast<__half2 *>(probabilities), kLines, kWidth / 2);
}
TEST_AFTER(Softmax, IsWithinAnUlpOfDoubles) {
  for (int line = 0; line < kLines; line++) {
    const double shift = __half2float(*std::max_element(logits[line], logits[line] + kWidth));
    double total = 0;
    for (__half logit : logits[line]) total += exp(__half2float(logit) - shift);
    for (int i = 0; i < kWidth; i++)
      ASSERT_ULP(probabilities[line][i], exp(__half2float(logits[line][i]) - shift) / total, 1) << "at " << line << ", " << i;
  }
}
