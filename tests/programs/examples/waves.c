// run: --threads 128 --blocks 16
// stdout-has: amplitude 1000, 38 samples: rms  707.106781
// order: any
#include "../../../examples/waves.c"
