#include <cstdio>

__global__ void print_once() {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    printf("%d %f %s\n", thread, thread * 0.37, "hello");
}
