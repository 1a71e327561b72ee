// run: --threads 2 -- GPU
// stdout: Hello, GPU, from block 0 thread 0
// stdout: Hello, GPU, from block 0 thread 1
// order: any
#include "../../../examples/hello.c"
