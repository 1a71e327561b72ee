// CUDA's own printf. The time goes to stderr.
//   throughput MEGABYTES    a million lines, with that buffer or, for 0, the default one
//   latency THREADS CALLS   the kernel's time alone
#include <chrono>
#include <cstdlib>
#include <cstring>

#include "printf_once.cu"

__global__ void print_often(int calls) {
    for (int call = 0; call < calls; ++call)
        printf("%d %f %s\n", threadIdx.x, call * 0.37, "hello");
}

static void check(cudaError_t status) {
    if (status != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        exit(1);
    }
}

static double throughput() {
    // Loads the module and sets up the buffer, without printing.
    print_often<<<1, 1>>>(0);
    check(cudaDeviceSynchronize());
    auto start = std::chrono::steady_clock::now();
    print_once<<<4096, 256>>>();
    check(cudaDeviceSynchronize());
    fflush(stdout);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

static double latency(int threads, int calls) {
    cudaEvent_t start, end;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    print_often<<<1, 1>>>(0);
    check(cudaEventRecord(start));
    print_often<<<1, threads>>>(calls);
    check(cudaEventRecord(end));
    check(cudaDeviceSynchronize());
    float milliseconds;
    check(cudaEventElapsedTime(&milliseconds, start, end));
    return milliseconds / 1e3;
}

int main(int argc, char **argv) {
    bool timing_calls = argc == 4 && strcmp(argv[1], "latency") == 0;
    if (!timing_calls && argc != 3)
        return 2;
    size_t megabytes = timing_calls ? 256 : atoi(argv[2]);
    if (megabytes != 0)
        check(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, megabytes << 20));
    fprintf(stderr, "seconds %.9f\n", timing_calls ? latency(atoi(argv[2]), atoi(argv[3])) : throughput());
}
