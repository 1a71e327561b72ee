// Lets one source serve CUDA and HIP. It has nothing to do with gpuc.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#define cudaDeviceSynchronize hipDeviceSynchronize
#define cudaGetErrorString hipGetErrorString
#define cudaGetLastError hipGetLastError
#endif

#include <cstdio>

// Waits for the kernels, and gives the program's exit status.
inline int finish() {
    auto status = cudaGetLastError();
    if (status == 0)
        status = cudaDeviceSynchronize();
    if (status != 0)
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
    return status != 0;
}
