// Launches the kernel that is written in Rust, as docs/linking-rust.md says.
#include <cuda.h>
#include <gpuc/host.h>

int main(void) {
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    return cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
           cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 8192) || cuModuleLoad(&module, "kernel.ptx") ||
           gpuc_attach_module(GPUC_CUDA, module) || cuModuleGetFunction(&kernel, module, "rust_kernel") ||
           cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL) || cuCtxSynchronize() || gpuc_flush();
}
