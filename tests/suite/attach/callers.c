// Two modules call one handler in turn, from grids of three dimensions, and it checks who they are.
#ifdef __NVPTX__
#include <assert.h>
#include <gpuc.h>
#include <gpuintrin.h>

__gpu_kernel void introduce(void) {
    unsigned place[] = {__gpu_block_id_x(),  __gpu_block_id_y(),  __gpu_block_id_z(),
                        __gpu_thread_id_x(), __gpu_thread_id_y(), __gpu_thread_id_z()};
    // So that some warps call without their first lanes.
    if (place[3] >= 2)
        assert(gpuc_host_call(1, place, sizeof place) == 1);
}
#else
#include <assert.h>
#include <cuda.h>
#include <gpuc/host.h>
#include <stdio.h>
#include <string.h>

static void recognise(void *total, gpuc_lane *lanes, size_t count) {
    for (gpuc_lane *lane = lanes; lane < lanes + count; ++lane) {
        const unsigned *place = lane->buffer;
        lane->result = !memcmp(place, lane->block, 12) && !memcmp(place + 3, lane->thread, 12);
        *(int *)total += lane->result;
    }
}

int main(void) {
    CUdevice device;
    CUcontext context;
    CUfunction kernels[2];
    int total = 0;
    assert(!cuInit(0) && !cuDeviceGet(&device, 0));
    assert(!cuDevicePrimaryCtxRetain(&context, device) && !cuCtxSetCurrent(context));
    assert(!gpuc_register(1, GPUC_IMMEDIATE, recognise, &total));
    for (int index = 0; index < 2; ++index) {
        CUmodule module;
        assert(!cuModuleLoad(&module, "callers.ptx") && !cuModuleGetFunction(kernels + index, module, "introduce"));
        assert(!gpuc_attach_module(GPUC_CUDA, module));
    }
    for (int index = 0; index < 4; ++index)
        assert(!cuLaunchKernel(kernels[index % 2], 2, 3, 2, 5, 3, 7, 0, NULL, NULL, NULL));
    assert(!cuCtxSynchronize() && !gpuc_flush());
    printf("%d threads\n", total);
}
#endif
