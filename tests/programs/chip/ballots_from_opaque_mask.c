// The library's active mask has the same value as `activemask`, but ptxas cannot tell.
//
// build: -O2
// build: -O2 -DSHUFFLE
// nvidia-only: it asks about NVIDIA's scheduler
// run: --threads 32
// stdout: 0 of 48000 ballots are wrong, and 32 lanes came in apart
#define MASK (__nvvm_activemask() | __nvvm_read_ptx_sreg_lanemask_eq())
#include "ballots.h"
