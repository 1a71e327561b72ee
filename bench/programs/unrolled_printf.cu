// One printf that unrolling makes into 32.
#include <cstdio>

__global__ void find_nans(const float *values) {
#pragma unroll
    for (int index = 0; index < 32; ++index)
        if (values[index] != values[index])
            printf("%s: NaN at %d in thread %d\n", __func__, index, threadIdx.x);
}
