// Prints the cycles that a call takes, in ours and in libdevice's. Arguments: throughput or
// latency, and how many calls each thread makes. It runs on one block, and so on one multiprocessor.
//
// build: -O3 {libdevice}
// block: 768
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>

#include "cases.h"

/* Adding it keeps each call in the loop, without changing its arguments. */
static volatile float zero;
static volatile double sink;

/* For latency each call waits for the last one's result. For throughput none does. */
#define TIMER(name, type, value, feedback, x_low, x_high, y_low, y_high)                           \
  __attribute__((noinline)) static long name(int calls) {                                          \
    unsigned lane = __gpu_lane_id();                                                               \
    type x = spread(x_low, x_high, lane, 1), y = spread(y_low, y_high, lane + 5, 13);              \
    type nothing = zero, sum = 0;                                                                  \
    __gpu_sync_threads();                                                                          \
    long start = __builtin_readcyclecounter();                                                     \
    _Pragma("unroll 1") for (int call = 0; call < calls; ++call) {                                 \
      type result = value;                                                                         \
      sum += result;                                                                               \
      x += (feedback) * nothing;                                                                   \
      y += (feedback) * nothing;                                                                   \
    }                                                                                              \
    sink = sum;                                                                                    \
    (void)y;                                                                                       \
    __gpu_sync_threads();                                                                          \
    return __builtin_readcyclecounter() - start;                                                   \
  }

#define DEFINE(name, type, ours, peer, ...)                                                        \
  TIMER(ours_throughput_##name, type, ours, 1, __VA_ARGS__)                                        \
  TIMER(peer_throughput_##name, type, peer, 1, __VA_ARGS__)                                        \
  TIMER(ours_latency_##name, type, ours, result, __VA_ARGS__)                                      \
  TIMER(peer_latency_##name, type, peer, result, __VA_ARGS__)

CASES(DEFINE)

/* The least of three runs, the first of which fills the instruction cache. */
static double cycles(long (*timer)(int), int calls) {
  long least = __LONG_MAX__;
#pragma unroll 1
  for (int run = 0; run < 3; ++run) {
    long taken = timer(calls);
    least = taken < least ? taken : least;
  }
  return (double)least / calls / (__gpu_num_threads_x() / __gpu_num_lanes());
}

__attribute__((noinline)) static void report(const char *name, double ours, double peer) {
  if (__gpu_thread_id_x() == 0)
    printf("%s %f %f\n", name, ours, peer);
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  int latency = argv[1][0] == 'l', calls = atoi(argv[2]);
#define EITHER(side, name)                                                                         \
  (latency ? cycles(side##_latency_##name, calls) : cycles(side##_throughput_##name, calls))
#define REPORT(name, ...) report(#name, EITHER(ours, name), EITHER(peer, name));
  CASES(REPORT)
}
