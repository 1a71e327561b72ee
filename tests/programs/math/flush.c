// With flush-to-zero, the default mode keeps its bits wherever the arguments and the result are at
// least 2^-60.
//
// build: -fgpu-flush-denormals-to-zero
// run: --threads 256
// verify: math-bits -60
#define LEAST 0x1p-60
#define FLUSHES
#include "bits.c"
