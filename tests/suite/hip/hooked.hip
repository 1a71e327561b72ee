// What programs with gpuc's header do with the runtime. The first argument names a function here.
#include "../../programs/host/check.h"

#if HIP_VERSION < 60500000
// As the later headers have them.
struct hipLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    hipStream_t stream;
    void *attrs;
    unsigned numAttrs;
};
extern "C" hipError_t hipLaunchKernelExC(const hipLaunchConfig_t *, const void *, void **);
#endif

__global__ void say(int number) { printf("device %d\n", number); }

// Each way to launch, as the first launch after a reset.
static void launches() {
    int number = 1;
    void *arguments[] = {&number};
    const void *kernel = reinterpret_cast<const void *>(say);
    auto step = [&](hipError_t launched) {
        CHECK(launched);
        CHECK(hipDeviceSynchronize());
        printf("host %d\n", number++);
        CHECK(hipDeviceReset());
    };
    hipLaunchConfig_t configuration = {1, 1, 0, nullptr, nullptr, 0};
    step(hipLaunchKernelExC(&configuration, kernel, arguments));
    step((say<<<1, 1>>>(number), hipGetLastError()));
    step(hipLaunchKernel(kernel, 1, 1, arguments, 0, nullptr));
    step(hipExtLaunchKernel(kernel, 1, 1, arguments, 0, nullptr, nullptr, nullptr, 0));
    CHECK(hipSetDevice(1));
    step(hipLaunchCooperativeKernel(kernel, 1, 1, arguments, 0, nullptr));
}

// The flush after each wait makes calls of its own.
static void errors() {
    int number = 0;
    say<<<1, 1>>>(1);
    (void)hipMemcpy(nullptr, &number, sizeof number, hipMemcpyHostToDevice);
    CHECK(gpuc_flush());
    puts(hipGetErrorName(hipGetLastError()));
    CHECK(hipDeviceSynchronize());
    puts(hipGetErrorName(hipGetLastError()));

    // Since HIP 7 an error also outlasts a launch that attaches.
    CHECK(hipDeviceReset());
    (void)hipSetDevice(99);
    say<<<1, 1>>>(2);
    CHECK(hipDeviceSynchronize());
    puts(hipGetErrorName(hipGetLastError()));
}

int main(int, char **argv) { argv[1][0] == 'l' ? launches() : errors(); }
