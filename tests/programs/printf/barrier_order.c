// Calls that a barrier separates come out in order.
//
// run: --threads 96 --blocks 12 --mailbox 4K
// verify: phases 5760
// order: any
// schedules: all
#include <gpuintrin.h>
#include <stdio.h>

int main(void) {
    for (int phase = 0; phase < 5; ++phase) {
        printf("%u %d %u\n", __gpu_block_id_x(), phase, __gpu_thread_id_x());
        __gpu_sync_threads();
    }
}
