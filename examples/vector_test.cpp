// An ordinary GoogleTest file, whose tests run on the device:
//
//     gpuc-c++ vector_test.cpp -o vector_test.elf && gpu-loader vector_test.elf
#include <gpuintrin.h>
#include <gtest/gtest.h>

#include <cmath>

struct Vector {
  float x, y, z;
};

static float dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static float length(Vector a) { return std::sqrt(dot(a, a)); }

TEST(Vector, PerpendicularVectorsHaveNoDotProduct) { EXPECT_EQ(dot({1, 0, 0}, {0, 1, 0}), 0); }

TEST(Vector, LengthIsEuclidean) { EXPECT_FLOAT_EQ(length({2, 3, 6}), 7); }

// A test can state its grid. Its body then runs on every thread.
TEST_GRID(Vector, PointsOnACircleHaveLengthOne, 4, 64);
TEST(Vector, PointsOnACircleHaveLengthOne) {
  float angle = __gpu_block_id(0) * __gpu_num_threads(0) + __gpu_thread_id(0);
  EXPECT_ULP(length({std::cos(angle), std::sin(angle), 0}), 1, 2) << "at " << angle << " radians";
}

class Sum : public testing::Test {
 public:
  static inline int total;

 protected:
  // This runs on one thread, before any grid of the suite.
  static void SetUpTestSuite() { total = 0; }
};

TEST_GRID(Sum, CountsEveryThread, 8, 128);
TEST_F(Sum, CountsEveryThread) { __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED); }

// This runs on one thread, once all the blocks have ended.
TEST_AFTER(Sum, CountsEveryThread) { EXPECT_EQ(Sum::total, 8 * 128); }
