/* Attaches the server to a device of LLVM's OpenMP runtime. */
#ifndef _GPUC_DETAIL_OPENMP_H
#define _GPUC_DETAIL_OPENMP_H

#include <dlfcn.h>
#include <gpuc/detail/wire.h>
#include <gpuc/host.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__NVPTX__) || defined(__AMDGCN__)
#define __GPUC_DEVICE_PASS 1
#endif

#pragma omp begin declare target
#ifdef __GPUC_DEVICE_PASS
#define __GPUC_DECLARE(name) extern char name[];
#define __GPUC_ADDRESS(name) name,
__GPUC_VARIABLES(__GPUC_DECLARE)
#else
#define __GPUC_ADDRESS(name) NULL,
#endif
__attribute__((weak)) void *__gpuc_addresses[] = {__GPUC_VARIABLES(__GPUC_ADDRESS)};
#ifdef __NVPTX__
__attribute__((weak)) int __gpuc_is_nvidia = 1;
#else
__attribute__((weak)) int __gpuc_is_nvidia = 0;
#endif
#pragma omp end declare target

void *llvm_omp_target_lock_mem(void *, size_t, int);
void llvm_omp_target_unlock_mem(void *, int);

static inline int __gpuc_device(void *context) {
    return (int)(intptr_t)context;
}

static inline void *__gpuc_allocate(void *context, size_t bytes) {
    return omp_target_alloc(bytes, __gpuc_device(context));
}

static inline void __gpuc_release(void *context, void *block) {
    omp_target_free(block, __gpuc_device(context));
}

static inline int __gpuc_read(void *context, void *to, const void *from, size_t bytes) {
    return omp_target_memcpy(to, from, bytes, 0, 0, omp_get_initial_device(), __gpuc_device(context));
}

static inline int __gpuc_write(void *context, void *to, const void *from, size_t bytes) {
    return omp_target_memcpy(to, from, bytes, 0, 0, __gpuc_device(context), omp_get_initial_device());
}

/* On NVIDIA the runtime only pretends to lock memory, so the driver has to. This gives a function of the driver, or
 * null on another vendor's device. The copy also makes the device's context current.
 */
static inline void *__gpuc_cuda_function(void *context, const char *name) {
    int is_nvidia = 0;
    __gpuc_read(context, &is_nvidia, omp_get_mapped_ptr(&__gpuc_is_nvidia, __gpuc_device(context)), sizeof is_nvidia);
    void *driver = is_nvidia ? dlopen("libcuda.so.1", RTLD_LAZY) : NULL;
    return driver ? dlsym(driver, name) : NULL;
}

static inline void *__gpuc_pin(void *context, void *host, size_t bytes) {
    const unsigned portable_and_mapped = 3;
    int (*lock)(void *, size_t, unsigned), (*locate)(void **, void *, unsigned);
    *(void **)&lock = __gpuc_cuda_function(context, "cuMemHostRegister_v2");
    if (!lock)
        return llvm_omp_target_lock_mem(host, bytes, __gpuc_device(context));
    *(void **)&locate = __gpuc_cuda_function(context, "cuMemHostGetDevicePointer_v2");
    void *on_device = NULL;
    return lock(host, bytes, portable_and_mapped) == 0 && locate(&on_device, host, 0) == 0 ? on_device : NULL;
}

static inline void __gpuc_unpin(void *context, void *host) {
    int (*unlock)(void *);
    *(void **)&unlock = __gpuc_cuda_function(context, "cuMemHostUnregister");
    if (unlock)
        unlock(host);
    else
        llvm_omp_target_unlock_mem(host, __gpuc_device(context));
}

/* Serves the target regions of this executable or shared library on one device. Returns 0, or -1 with a reason in
 * gpuc_error(). It does nothing where they would run on the host.
 */
static inline int gpuc_attach_openmp(int device) {
    static const char *const names[] = {__GPUC_VARIABLES(__GPUC_NAME)};
    void *table = device >= 0 && device < omp_get_num_devices() ? omp_get_mapped_ptr(__gpuc_addresses, device) : NULL;
    if (!table)
        return 0;
    gpuc_runtime runtime = {(void *)(intptr_t)device, __gpuc_allocate, __gpuc_release, __gpuc_pin,
                            __gpuc_unpin,             __gpuc_read,     __gpuc_write};
    return gpuc_attach_with(&runtime, names, sizeof names / sizeof *names, table);
}

#ifndef __GPUC_DEVICE_PASS

/* With -Wl,--wrap=__tgt_target_kernel, each target region comes here. It has ended when the real function returns. */
__attribute__((weak)) int __real___tgt_target_kernel(void *, int64_t, int32_t, int32_t, void *, void *);
__attribute__((weak, visibility("hidden"))) int
__wrap___tgt_target_kernel(void *source, int64_t device, int32_t teams, int32_t threads, void *region, void *arguments) {
    const int64_t unnamed = -1;
    static char told;
    if (gpuc_attach_openmp(device == unnamed ? omp_get_default_device() : (int)device) != 0 &&
        !__atomic_exchange_n(&told, 1, __ATOMIC_RELAXED))
        fprintf(stderr, "gpuc: %s; target regions that call gpuc will trap\n", gpuc_error());
    int status = __real___tgt_target_kernel(source, device, teams, threads, region, arguments);
    (void)gpuc_flush();
    return status;
}

#endif

#ifdef __cplusplus
}
#endif

#endif
