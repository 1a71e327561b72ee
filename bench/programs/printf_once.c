// build: -O2
#include <gpuintrin.h>
#include <stdio.h>

int main(void) {
    int thread = __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
    printf("%d %f %s\n", thread, thread * 0.37, "hello");
}
