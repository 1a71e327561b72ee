#     cmake -B build --toolchain PREFIX/lib/cmake/gpuc/toolchain.cmake
#     cmake --build build
#     ctest --test-dir build -j 4
cmake_minimum_required(VERSION 3.21)
project(kernels CUDA)

enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(kernel_tests histogram_test.cu reduce_test.cu scan_test.cu softmax_test.cu transpose_test.cu)
target_link_libraries(kernel_tests PRIVATE GTest::gtest_main)
gtest_discover_tests(kernel_tests DISCOVERY_TIMEOUT 60)
