// run:
// varies: the summary names the device
// stdout-has: [  PASSED  ] 4 tests.
#include "../../../examples/vector_test.cpp"
