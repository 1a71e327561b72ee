// run: --threads 256 --blocks 16
// stdout-has:    27 reaches 1 in 111 steps and rises 341.9 times, to 9232
// order: any
#include "../../../examples/collatz.c"
