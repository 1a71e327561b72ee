// Records go round a small ring many times, so each slot is written again by another warp.
//
// build: -O2 -g
//
// run: --threads 40 --blocks 8 --mailbox 4K
// verify: flood 320
// order: any
// seeds: 4
#include "../../printf/flood.c"
