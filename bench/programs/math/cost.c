/* One kernel for each function, whose instructions `cargo xtask cost` counts. */
#include <gpuintrin.h>

#include "cases.h"

/* Each kernel loads both arguments, so that all have the same overhead. */
#define KERNEL(name, type, value)                                                                  \
  __gpu_kernel void name(volatile type *data) {                                                    \
    data += 2 * __gpu_thread_id_x();                                                               \
    type x = data[0], y = data[1];                                                                 \
    (void)y;                                                                                       \
    data[0] = value;                                                                               \
  }

#define CASE(name, type, ours, peer, x_low, x_high, y_low, y_high)                                 \
  __gpu_kernel void inputs_##name(type *data) {                                                    \
    unsigned lane = __gpu_thread_id_x();                                                           \
    data[2 * lane] = spread(x_low, x_high, lane, 1);                                               \
    data[2 * lane + 1] = spread(y_low, y_high, lane + 5, 13);                                      \
  }                                                                                                \
  KERNEL(ours_##name, type, ours)                                                                  \
  KERNEL(peer_##name, type, peer)

CASES(CASE)
