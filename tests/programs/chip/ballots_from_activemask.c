// ptxas takes the result of `activemask` to be the same in all lanes that run together, and leaves
// out the checks that it makes for other masks. This breaks the library's rules on purpose.
//
// build: -O2
// build: -O2 -DSHUFFLE
// nvidia-only: it asks about NVIDIA's scheduler
// run: --threads 32
// question: Does a ballot under a plain `activemask` take in other lanes?
// gpu-only: the answer lies in ptxas's code and the chip
#define MASK __nvvm_activemask()
#include "ballots.h"
