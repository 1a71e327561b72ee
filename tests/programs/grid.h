#include <gpuintrin.h>

/* This thread's index in a one-dimensional grid, and the size of that grid. */
static inline unsigned grid_index(void) { return __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x(); }
static inline unsigned grid_size(void) { return __gpu_num_blocks_x() * __gpu_num_threads_x(); }
