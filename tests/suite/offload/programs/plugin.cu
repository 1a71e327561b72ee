// A second source file of runtime.cu's program, and also a shared library.
#include <cstdio>

__global__ void greet(int number) {
    printf("plugin %d\n", number);
}

extern "C" void run(int number) {
    greet<<<1, 1>>>(number);
    cudaDeviceSynchronize();
}
