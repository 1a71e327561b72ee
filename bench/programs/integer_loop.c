// build: -O2 --offload-arch=sm_70,gfx942,gfx1100
#include <gpuintrin.h>

volatile unsigned result;

int main(void) {
    unsigned state = __gpu_thread_id_x() + 1, sum = 0;
    for (unsigned step = 0; step < 100000; ++step) {
        state ^= state << 13;
        state ^= state >> 17;
        sum = sum * 31 + (state ^ step);
    }
    result = sum;
}
