// An ordinary HIP program, with nothing of gpuc's. Each argument names a case.
#include <hip/hip_runtime.h>

#include <hip/hip_cooperative_groups.h>
#include <hip/hip_ext.h>

#include <cassert>

#include "../../programs/host/check.h"

__device__ int counter = 5;
__constant__ int weights[2];
__managed__ int shared_with_host = 7;

static void say(hipError_t error) { puts(hipGetErrorName(error)), fflush(stdout); }

template <class T> static T *allocate(size_t count) {
    T *cells;
    CHECK(hipMalloc(&cells, count * sizeof(T)));
    CHECK(hipMemset(cells, 0, count * sizeof(T)));
    return cells;
}

template <class T> static T fetch(const T *cell) {
    T value;
    CHECK(hipMemcpy(&value, cell, sizeof value, hipMemcpyDeviceToHost));
    return value;
}

static int counted() {
    int value;
    CHECK(hipMemcpyFromSymbol(&value, HIP_SYMBOL(counter), sizeof value));
    return value;
}

__global__ void __launch_bounds__(256) sum(int *total, int scale) {
    extern __shared__ int partial[];
    int value = scale * (blockIdx.x * blockDim.x + threadIdx.x);
    for (int step = warpSize / 2; step > 0; step /= 2)
        value += __shfl_down(value, step);
    if (threadIdx.x % warpSize == 0)
        partial[threadIdx.x / warpSize] = value;
    __syncthreads();
    if (threadIdx.x < blockDim.x / warpSize)
        atomicAdd(total, partial[threadIdx.x]);
}

__global__ void weigh() { shared_with_host += ++counter * weights[1]; }

static void describe() {
    hipDeviceProp_t device;
    hipFuncAttributes kernel;
    int blocks;
    CHECK(hipGetDeviceProperties(&device, 0));
    CHECK(hipFuncGetAttributes(&kernel, reinterpret_cast<const void *>(sum)));
    CHECK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, sum, 256, 40000));
    printf("%s, %d lanes, %d threads, %d\n", device.gcnArchName, device.warpSize, kernel.maxThreadsPerBlock, blocks);
}

static void variables() {
    const int given[] = {0, 10};
    CHECK(hipMemcpyToSymbol(HIP_SYMBOL(weights), given, sizeof given));
    shared_with_host += 100;
    weigh<<<1, 1>>>();
    CHECK(hipDeviceSynchronize());
    printf("%d %d\n", counted(), shared_with_host);
}

static void streams() {
    hipStream_t first, second;
    hipEvent_t start, summed;
    int *total = allocate<int>(1), *result, scale = 2;
    CHECK(hipHostMalloc(&result, sizeof *result, hipHostMallocCoherent));
    CHECK(hipStreamCreate(&first));
    CHECK(hipStreamCreateWithFlags(&second, hipStreamNonBlocking));
    CHECK(hipEventCreate(&start));
    CHECK(hipEventCreateWithFlags(&summed, hipEventReleaseToSystem));
    hipExtLaunchKernelGGL(sum, 3, 128, 16, first, start, summed, 0, total, 1);
    CHECK(hipStreamWaitEvent(second, summed, 0));

    hipGraph_t graph;
    hipGraphExec_t ready;
    hipGraphNode_t kernel, copy;
    void *arguments[] = {&total, &scale};
    hipKernelNodeParams node = {128, nullptr, reinterpret_cast<void *>(sum), 3, arguments, 16};
    CHECK(hipGraphCreate(&graph, 0));
    CHECK(hipGraphAddKernelNode(&kernel, graph, nullptr, 0, &node));
    CHECK(hipGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, result, total, sizeof *total, hipMemcpyDeviceToHost));
    CHECK(hipGraphInstantiate(&ready, graph, nullptr, nullptr, 0));
    CHECK(hipGraphLaunch(ready, second));
    CHECK(hipStreamSynchronize(second));
    float milliseconds;
    CHECK(hipEventElapsedTime(&milliseconds, start, summed));
    printf("%d %d\n", *result, milliseconds > 0);
}

#define FORMATS \
    printf("%d %5.2f %s|%-4c|%lld %zu %#x %*d %.3s %e%%\n", -1, 2.5, "a string of over 56 bytes, which takes more than one packet", \
           'c', -(1LL << 40), sizeof(long), 255, 4, 7, "abcdef", 1e-30)

__global__ void print(int *length) {
    if (threadIdx.x == 0)
        *length = FORMATS;
    __syncthreads();
    printf("thread %u\n", unsigned(threadIdx.x));
}

// Each thread takes a block that comes from a slab, and the first a large one too.
__global__ void use_heap(int *total) {
    int bytes = threadIdx.x == 0 ? 100000 : 16 + threadIdx.x;
    auto *block = static_cast<volatile char *>(malloc(bytes));
    block[bytes - 1] = char(threadIdx.x);
    __syncthreads();
    atomicAdd(total, block[bytes - 1]);
    free(const_cast<char *>(block));
}

__global__ void check(int value) { assert(value == 0); }

__global__ void together(int *cells) {
    cells[blockIdx.x] = blockIdx.x + 1;
    cooperative_groups::this_grid().sync();
    if (blockIdx.x == 0)
        cells[3] = cells[0] + cells[1] + cells[2];
}

__device__ __attribute__((noinline)) int descend(int depth) {
    volatile char frame[200];
    frame[depth % 200] = 1;
    return depth == 0 ? 0 : descend(depth - 1) + frame[depth % 200];
}

__global__ void recurse(int *depth) { *depth = descend(*depth); }

static void stack(size_t limit, int depth) {
    int *cell = allocate<int>(1);
    CHECK(hipMemcpy(cell, &depth, sizeof depth, hipMemcpyHostToDevice));
    CHECK(hipDeviceSetLimit(hipLimitStackSize, limit));
    recurse<<<1, 1>>>(cell);
    printf("%d\n", fetch(cell));
}

static void reset() {
    int *cell = allocate<int>(1), value;
    hipStream_t stream;
    CHECK(hipStreamCreate(&stream));
    weigh<<<1, 1>>>();
    CHECK(hipDeviceReset());
    printf("%d\n", counted());
    say(hipMemcpy(&value, cell, sizeof value, hipMemcpyDeviceToHost));
    say(hipStreamSynchronize(stream));
}

static void module(const char *path) {
    hipModule_t loaded;
    hipFunction_t kernel;
    hipDeviceptr_t variable;
    struct { int *cell; long added; } arguments = {allocate<int>(1), 2};
    size_t bytes = sizeof arguments, variable_bytes;
    void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &arguments, HIP_LAUNCH_PARAM_BUFFER_SIZE, &bytes, HIP_LAUNCH_PARAM_END};
    if (hipError_t error = hipModuleLoad(&loaded, path))
        return say(error);
    CHECK(hipModuleGetFunction(&kernel, loaded, "add"));
    CHECK(hipModuleGetGlobal(&variable, &variable_bytes, loaded, "made"));
    CHECK(hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
    printf("%d %d\n", fetch(arguments.cell), fetch(static_cast<int *>(variable)));
    CHECK(hipModuleUnload(loaded));
}

int main(int, char **argv) {
    while (const char *word = *++argv) {
        auto is = [&](const char *name) { return strcmp(word, name) == 0; };
        if (is("describe")) {
            describe();
        } else if (is("variables")) {
            variables();
        } else if (is("streams")) {
            streams();
        } else if (is("reset")) {
            reset();
        } else if (is("module")) {
            module(*++argv);
        } else if (is("stack")) {
            stack(atoi(argv[1]), atoi(argv[2])), argv += 2;
        } else if (is("formats")) {
            printf("%d\n", FORMATS);
        } else if (is("print")) {
            int *length = allocate<int>(1);
            print<<<1, 70>>>(length);
            say(hipGetLastError());
            printf("%d\n", fetch(length));
        } else if (is("heap")) {
            int *total = allocate<int>(1);
            use_heap<<<2, 70>>>(total);
            printf("%d\n", fetch(total));
        } else if (is("together")) {
            int *cells = allocate<int>(4);
            void *arguments[] = {&cells};
            CHECK(hipLaunchCooperativeKernel(together, 3, 1, arguments, 0, nullptr));
            printf("%d\n", fetch(cells + 3));
        } else if (is("assert") || is("overrun")) {
            is("assert") ? check<<<1, 1>>>(1) : sum<<<1, 64, 16>>>(allocate<int>(1) + 1, 1);
            say(hipDeviceSynchronize());
        } else if (is("last")) {
            int device;
            sum<<<1, 512>>>(nullptr, 1);
            say(hipPeekAtLastError());
            CHECK(hipGetDevice(&device));
            say(hipGetLastError()), say(hipGetLastError());
        } else {
            hipIpcMemHandle_t handle;
            say(hipIpcGetMemHandle(&handle, nullptr));
        }
    }
}
