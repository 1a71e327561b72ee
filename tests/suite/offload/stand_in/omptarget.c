// A stand-in for LLVM's libomptarget, over the driver API. It has one device, takes the PTX from the file
// GPUC_TEST_PTX, and runs a region on one thread, with arguments that are passed by value.
#include <cuda.h>
#include <stdint.h>
#include <stdlib.h>

struct entry {
    uint64_t reserved[2];
    const void *address;
    const char *name;
    uint64_t rest[3];
};

static const struct library {
    uint64_t images[2];
    const struct entry *begin, *end;
} *library;

struct arguments {
    uint32_t version, count;
    void **values;
};

static CUmodule module(void) {
    static CUmodule loaded;
    CUcontext context;
    if (!loaded && (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
                    cuModuleLoad(&loaded, getenv("GPUC_TEST_PTX"))))
        abort();
    return loaded;
}

static const char *name_of(const void *on_host) {
    for (const struct entry *entry = library->begin; entry != library->end; ++entry)
        if (entry->address == on_host)
            return entry->name;
    abort();
}

void __tgt_register_lib(const struct library *it) { library = it; }
void __tgt_unregister_lib(void) {}
int __tgt_get_num_devices(void) { return 1; }

int __tgt_target_kernel(void *, int64_t, int32_t, int32_t, void *region, const struct arguments *arguments) {
    void *environment = NULL, *parameters[16] = {&environment};
    for (uint32_t index = 0; index < arguments->count; ++index)
        parameters[index + 1] = &arguments->values[index];
    CUfunction kernel;
    if (cuModuleGetFunction(&kernel, module(), name_of(region)) ||
        cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, parameters, NULL) || cuCtxSynchronize())
        abort();
    return 0;
}

void *omp_get_mapped_ptr(const void *on_host, int) {
    CUdeviceptr address = 0;
    cuModuleGetGlobal(&address, NULL, module(), name_of(on_host));
    return (void *)address;
}

void *omp_target_alloc(size_t bytes, int) {
    CUdeviceptr address = 0;
    cuMemAlloc(&address, bytes);
    return (void *)address;
}

void omp_target_free(void *address, int) { cuMemFree((CUdeviceptr)address); }

int omp_target_memcpy(void *to, const void *from, size_t bytes, size_t, size_t, int to_device, int) {
    return to_device == 0 ? cuMemcpyHtoD((CUdeviceptr)to, from, bytes) : cuMemcpyDtoH(to, (CUdeviceptr)from, bytes);
}

// The real one does no more on NVIDIA.
void *llvm_omp_target_lock_mem(void *host, size_t, int) { return host; }
void llvm_omp_target_unlock_mem(void *, int) {}
