// CUDA's side of heap_work.h. Arguments: the kind of job, its bytes, its threads and the heap's size.
#include <cstdio>
#include <cstdlib>

#define DEVICE static __device__
#define SHARED __shared__
#define THREAD threadIdx.x
#define barrier() __syncthreads()
#define fence() __threadfence()
#define nap() __nanosleep(200)
#define add atomicAdd
#define raise_to atomicMax
#define swap atomicExch

DEVICE unsigned long long now() {
    unsigned long long nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
}

#include "heap_work.h"

__global__ void kernel(job chosen) { run_block(chosen); }

static void check(cudaError_t status) {
    if (status != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        exit(1);
    }
}

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    job chosen = {argv[1][0], (unsigned)atoi(argv[2]), (unsigned)atoi(argv[3])};
    check(cudaDeviceSetLimit(cudaLimitMallocHeapSize, atoll(argv[4])));
    kernel<<<PHASES * ((chosen.threads + BLOCK_THREADS - 1) / BLOCK_THREADS), BLOCK_THREADS>>>(chosen);
    check(cudaGetLastError());
    struct results copy;
    check(cudaMemcpyFromSymbol(&copy, results, sizeof copy));
    print_results(&copy);
}
