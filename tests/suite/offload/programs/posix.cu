// POSIX's calls under nvcc and under clang.
#include <gpuc/posix.h>

#define DEVICE __device__
#ifdef __NVCC__
#define POSIX(name) gpuc_##name
#else
#define POSIX(name) name
#endif
#include "posix_calls.h"

__global__ void run(int flags) {
    if (int line = use_files(threadIdx.x, flags)) printf("line %d\n", line);
}

int main() {
    run<<<1, 40>>>(O_RDONLY | O_DIRECTORY);
    return cudaDeviceSynchronize() != cudaSuccess;
}
