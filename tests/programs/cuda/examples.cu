// run:
// schedules: all
// varies: the summary names the device
// stdout-has: [  PASSED  ] 7 tests.
#include "../../../examples/cuda/histogram_test.cu"
#include "../../../examples/cuda/reduce_test.cu"
#include "../../../examples/cuda/scan_test.cu"
#include "../../../examples/cuda/softmax_test.cu"
#include "../../../examples/cuda/transpose_test.cu"
