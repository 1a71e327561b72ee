// An accessor that checks its index, which unrolling makes into 65 assertions.
#include <cassert>

struct View {
    float *values;
    int size;

    __device__ float &operator[](int index) const {
        assert(index >= 0 && index < size);
        return values[index];
    }
};

__global__ void stencil(View in, View out) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
#pragma unroll
    for (int offset = 0; offset < 64; ++offset)
        sum += in[thread + offset];
    out[thread] = sum;
}
