// Host calls, with buffers that travel in a call slot, through a staging area, and one way.
//
// build: -O2 -g
//
// run: --test-handlers --threads 5 --blocks 2 --mailbox 4K -- mixed
// seeds: 3
//
// run: --test-handlers --threads 3 --blocks 2 -- small
// seeds: 3
//
// run: --test-handlers --threads 3 --blocks 300 -- crowd
// seeds: 2
//
// run: --test-handlers --threads 64 --blocks 3 -- post
// stdout: 1920 buffers whose bytes add up to 576000
// seeds: 1
#include "../../host_calls/buffers.c"
