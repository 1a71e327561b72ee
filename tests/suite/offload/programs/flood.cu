// Records of several warps go round a small ring many times, so each slot is written again by another warp.
#include <cstdio>

__global__ void print() {
    for (int round = 0; round < 4; ++round)
        printf("%d %d\n", blockIdx.x * blockDim.x + threadIdx.x, round);
}

int main() {
    print<<<8, 40>>>();
    return cudaDeviceSynchronize() != cudaSuccess;
}
