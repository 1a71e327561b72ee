// Prints a line, and then does what its argument says: hang or trap.
#include <cstdio>
#include <cstring>

__device__ volatile int never;

__global__ void end_badly(bool hangs) {
    printf("last %s\n", "words");
    while (hangs && !never)
        __nanosleep(1000000);
    __trap();
}

int main(int argc, char **argv) {
    end_badly<<<1, 1>>>(argc == 2 && strcmp(argv[1], "hang") == 0);
    return cudaDeviceSynchronize() != cudaSuccess;
}
