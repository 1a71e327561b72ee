/* Attaches the server before each launch of the CUDA or HIP runtime, and flushes after each wait. */
#ifndef _GPUC_DETAIL_RUNTIME_H
#define _GPUC_DETAIL_RUNTIME_H

#include <gpuc/host.h>
#include <stdio.h>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define __GPUC_VENDOR GPUC_HIP
#define __GPUC_API(name) hip##name
#define __GPUC_PUSH_CONFIGURATION __hipPushCallConfiguration
#else
#include <cuda_runtime.h>
#define __GPUC_VENDOR GPUC_CUDA
#define __GPUC_API(name) cuda##name
#define __GPUC_PUSH_CONFIGURATION __cudaPushCallConfiguration
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define __GPUC_DEVICE_PASS 1
#endif

/* Each executable and shared library has its own tables, and may have its own copy of the runtime. */
#pragma GCC visibility push(hidden)

namespace __gpuc {

/* A source file's array of the addresses of the variables that the host fills in. */
struct table {
    const void *symbol;
    const char *const *names;
    size_t count;
    table *next;

    /* This runs before main, where the runtime must not be called. */
    table(const void *its_symbol, const char *const *its_names, size_t its_count) noexcept
        : symbol(its_symbol), names(its_names), count(its_count), next(nullptr) {
        (last() ? last()->next : first()) = this;
        last() = this;
    }

    static table *&first() {
        static table *it;
        return it;
    }

    static table *&last() {
        static table *it;
        return it;
    }

    /* Null if this file has no code for the current device. A launch that needs it will say so itself. */
    void *address() const {
        bool had_error = __GPUC_API(PeekAtLastError)() != __GPUC_API(Success);
        void *found = nullptr;
        if (__GPUC_API(GetSymbolAddress)(&found, symbol) == __GPUC_API(Success))
            return found;
        if (!had_error)
            (void)__GPUC_API(GetLastError)();
        return nullptr;
    }
};

} // namespace __gpuc

/* Serves the device code of this executable or shared library on the current device. Returns 0, or -1 with a reason
 * in gpuc_error(). The runtime's launch functions call it for you.
 *
 * A launch does not say which file its kernel comes from, so all of them are attached. The last one stands for the rest.
 */
inline int gpuc_attach(void) {
    __gpuc::table *last = __gpuc::table::last();
    if (!last || gpuc_is_attached(__GPUC_VENDOR, last->address()))
        return 0;
    for (__gpuc::table *table = __gpuc::table::first(); table; table = table->next) {
        void *address = table->address();
        if (address && gpuc_attach_variables(__GPUC_VENDOR, table->names, table->count, address) != 0)
            return -1;
    }
    return 0;
}

namespace __gpuc {

inline void before_launch() {
    static bool told;
    if (gpuc_attach() != 0 && !__atomic_exchange_n(&told, true, __ATOMIC_RELAXED))
        fprintf(stderr, "gpuc: %s; kernels that call gpuc will trap\n", gpuc_error());
}

/* The host library has itself reported whatever makes a flush fail. */
inline __GPUC_API(Error_t) after_wait(__GPUC_API(Error_t) status) {
    (void)gpuc_flush();
    return status;
}

} // namespace __gpuc

#pragma GCC visibility pop

#ifndef __GPUC_DEVICE_PASS

/* A label sends this file's calls of `name` to a hook. Unlike a macro, it also reaches the templates in the runtime's
 * headers. `name` is expanded first, since a per-thread default stream renames these functions.
 */
#define __GPUC_HOOK(name, parameters, result) \
    extern "C" __GPUC_API(Error_t) __gpuc_real_##name parameters __asm__(#name); \
    extern "C" inline __attribute__((used, noinline, visibility("hidden"))) __GPUC_API(Error_t) __gpuc_hook_##name parameters { \
        return result; \
    }
#define __GPUC_LABEL(name, parameters) extern "C" __GPUC_API(Error_t) name parameters __asm__("__gpuc_hook_" #name);
#define __GPUC_REAL(name) __gpuc_real_##name
#define __GPUC_HOOK_LAUNCH(name, parameters, arguments) \
    __GPUC_HOOK(name, parameters, (__gpuc::before_launch(), __GPUC_REAL(name) arguments))
#define __GPUC_LAUNCH(name, parameters, arguments) \
    __GPUC_LABEL(name, parameters) __GPUC_HOOK_LAUNCH(name, parameters, arguments)
#define __GPUC_WAIT(name, parameters, arguments) \
    __GPUC_LABEL(name, parameters) __GPUC_HOOK(name, parameters, __gpuc::after_wait(__GPUC_REAL(name) arguments))

/* A pragma does the same with no declaration, but only for a name that has no overloads. */
#define __GPUC_PRAGMA(text) _Pragma(#text)
#define __GPUC_HOOK_NAME(name) __gpuc_hook_##name
#define __GPUC_RENAME_TO(name, hook) __GPUC_PRAGMA(redefine_extname name hook)
#define __GPUC_RENAME_TO_HOOK(name) __GPUC_RENAME_TO(name, __GPUC_HOOK_NAME(name))

/* nvcc drops the label of a function that the device has too. It refuses the pragma for cudaGraphLaunch_ptsz. */
#ifdef __NVCC__
__GPUC_RENAME_TO_HOOK(cudaDeviceSynchronize)
#ifndef __CUDART_API_PER_THREAD_DEFAULT_STREAM
__GPUC_RENAME_TO_HOOK(cudaGraphLaunch)
#endif
#endif

/* What <<<...>>> calls first. The compilers differ on its declaration. */
__GPUC_RENAME_TO_HOOK(__GPUC_PUSH_CONFIGURATION)
__GPUC_HOOK_LAUNCH(__GPUC_PUSH_CONFIGURATION, (dim3 grid, dim3 block, size_t shared, __GPUC_API(Stream_t) stream),
                   (grid, block, shared, stream))

__GPUC_LAUNCH(__GPUC_API(LaunchKernel),
              (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared, __GPUC_API(Stream_t) stream),
              (kernel, grid, block, arguments, shared, stream))
__GPUC_LAUNCH(__GPUC_API(GraphLaunch), (__GPUC_API(GraphExec_t) graph, __GPUC_API(Stream_t) stream), (graph, stream))
#ifdef __HIP__
__GPUC_LAUNCH(hipLaunchCooperativeKernel,
              (const void *kernel, dim3 grid, dim3 block, void **arguments, unsigned shared, hipStream_t stream),
              (kernel, grid, block, arguments, shared, stream))
__GPUC_LAUNCH(hipExtLaunchKernel,
              (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared, hipStream_t stream,
               hipEvent_t start, hipEvent_t stop, int flags),
              (kernel, grid, block, arguments, shared, stream, start, stop, flags))
/* Only the later releases of HIP have it, and then they declare it with a struct of their own. */
extern "C" __attribute__((weak)) hipError_t __gpuc_real_hipLaunchKernelExC(const void *, const void *, void **) __asm__("hipLaunchKernelExC");
__GPUC_RENAME_TO_HOOK(hipLaunchKernelExC)
__GPUC_HOOK_LAUNCH(hipLaunchKernelExC, (const void *configuration, const void *kernel, void **arguments),
                   (configuration, kernel, arguments))
#else
__GPUC_LAUNCH(cudaLaunchCooperativeKernel,
              (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared, cudaStream_t stream),
              (kernel, grid, block, arguments, shared, stream))
#if CUDART_VERSION >= 11080
__GPUC_LAUNCH(cudaLaunchKernelExC, (const cudaLaunchConfig_t *configuration, const void *kernel, void **arguments),
              (configuration, kernel, arguments))
#endif
#endif

__GPUC_WAIT(__GPUC_API(DeviceSynchronize), (void), ())
#define __GPUC_RESET(name) \
    __GPUC_LABEL(name, (void)) \
    __GPUC_HOOK(name, (void), __gpuc::after_wait((gpuc_prepare_reset(__GPUC_VENDOR), __GPUC_REAL(name)())))
__GPUC_RESET(__GPUC_API(DeviceReset))
__GPUC_WAIT(__GPUC_API(StreamSynchronize), (__GPUC_API(Stream_t) stream), (stream))
__GPUC_WAIT(__GPUC_API(EventSynchronize), (__GPUC_API(Event_t) event), (event))
__GPUC_WAIT(__GPUC_API(Memcpy), (void *to, const void *from, size_t bytes, __GPUC_API(MemcpyKind) kind),
            (to, from, bytes, kind))
__GPUC_WAIT(__GPUC_API(MemcpyFromSymbol),
            (void *to, const void *symbol, size_t bytes, size_t offset, __GPUC_API(MemcpyKind) kind),
            (to, symbol, bytes, offset, kind))

#endif
#endif
