// Serves the host calls of kernel.c with C functions.
//
//     gpuc-cc --emit=ptx kernel.c -o kernel.ptx
//     cc main.c -I PREFIX/include -L PREFIX/lib -lgpuc_host -lcuda
//     ./a.out kernel.ptx
#include <ctype.h>
#include <cuda.h>
#include <gpuc/host.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHOUT = 1, DONE = 2 };

// It runs once for each warp.
static void shout(void *context, gpuc_lane *lanes, size_t count) {
    (void)context;
    for (gpuc_lane *lane = lanes; lane < lanes + count; ++lane) {
        unsigned char *word = lane->buffer;
        for (size_t index = 0; index < lane->size && word[index]; ++index, ++lane->result)
            word[index] = toupper(word[index]);
    }
}

// Posted calls run one at a time, so the total needs no lock.
static void add_up(void *total, gpuc_lane *lanes, size_t count) {
    for (size_t index = 0; index < count; ++index)
        *(int *)total += *(int *)lanes[index].buffer;
}

static void cuda(CUresult result) {
    const char *text = "an unknown error";
    if (result != CUDA_SUCCESS) {
        cuGetErrorString(result, &text);
        fprintf(stderr, "CUDA: %s\n", text);
        exit(1);
    }
}

static void gpuc(int result) {
    if (result != 0) {
        fprintf(stderr, "gpuc: %s\n", gpuc_error());
        exit(1);
    }
}

int main(int argc, char **argv) {
    CUdevice device;
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    cuda(cuInit(0));
    cuda(cuDeviceGet(&device, 0));
    cuda(cuDevicePrimaryCtxRetain(&context, device));
    cuda(cuCtxSetCurrent(context));
    cuda(cuModuleLoad(&module, argc > 1 ? argv[1] : "kernel.ptx"));
    cuda(cuModuleGetFunction(&kernel, module, "greet"));

    int total = 0;
    gpuc(gpuc_register(SHOUT, GPUC_IMMEDIATE, shout, NULL));
    gpuc(gpuc_register(DONE, GPUC_BLOCKING, add_up, &total));
    gpuc(gpuc_attach_module(GPUC_CUDA, module));

    cuda(cuLaunchKernel(kernel, 1, 1, 1, 4, 1, 1, 0, NULL, NULL, NULL));
    cuda(cuCtxSynchronize());
    gpuc(gpuc_flush());
    printf("%d letters in all\n", total);
}
