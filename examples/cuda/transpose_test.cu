#include <gtest/gtest.h>

#include "transpose.cuh"

constexpr int kRows = 45, kColumns = 70;
float matrix[kRows][kColumns], transposed[kColumns][kRows];

struct Transpose : testing::Test {
  static void SetUpTestSuite() {
    for (int row = 0; row < kRows; row++)
      for (int column = 0; column < kColumns; column++) matrix[row][column] = 100 * row + column + 1;
  }
};

TEST_GRID_3D(Transpose, HandlesPartialTiles, 3, 2, 1, kTile, kTileRowsAtOnce, 1);
TEST_F(Transpose, HandlesPartialTiles) { transpose_kernel(matrix[0], transposed[0], kRows, kColumns); }
TEST_AFTER(Transpose, HandlesPartialTiles) {
  for (int row = 0; row < kRows; row++)
    for (int column = 0; column < kColumns; column++)
      ASSERT_EQ(transposed[column][row], matrix[row][column]) << "from row " << row << ", column " << column;
}
