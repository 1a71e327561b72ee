# Nothing here is particular to a GPU: only the toolchain file is.
#
#     cmake -B build --toolchain PREFIX/lib/cmake/gpuc/toolchain.cmake
#     cmake --build build
#     ctest --test-dir build -j 4
cmake_minimum_required(VERSION 3.21)
project(bits C CXX)

add_library(bits STATIC bits.c)

enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(bits_test bits_test.cpp)
target_compile_features(bits_test PRIVATE cxx_std_20)
target_link_libraries(bits_test PRIVATE bits GTest::gtest_main)
gtest_discover_tests(bits_test DISCOVERY_TIMEOUT 60)
