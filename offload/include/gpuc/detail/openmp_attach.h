/* Attaches one OpenMP device: NVIDIA's through its driver, and AMD's through the runtime and HSA. */
#ifndef _GPUC_DETAIL_OPENMP_ATTACH_H
#define _GPUC_DETAIL_OPENMP_ATTACH_H

void *llvm_omp_target_lock_mem(void *, size_t, int);
void llvm_omp_target_unlock_mem(void *, int);

static inline int __gpuc_number(void *context) {
    return (int)(intptr_t)context;
}

static inline void *__gpuc_allocate(void *context, size_t bytes) {
    return omp_target_alloc(bytes, __gpuc_number(context));
}

static inline void __gpuc_release(void *context, void *block) {
    omp_target_free(block, __gpuc_number(context));
}

static inline void *__gpuc_pin(void *context, void *host, size_t bytes) {
    return llvm_omp_target_lock_mem(host, bytes, __gpuc_number(context));
}

static inline void __gpuc_unpin(void *context, void *host) {
    llvm_omp_target_unlock_mem(host, __gpuc_number(context));
}

static inline int __gpuc_read(void *context, void *to, const void *from, size_t bytes) {
    return omp_target_memcpy(to, from, bytes, 0, 0, omp_get_initial_device(), __gpuc_number(context));
}

static inline int __gpuc_write(void *context, void *to, const void *from, size_t bytes) {
    return omp_target_memcpy(to, from, bytes, 0, 0, __gpuc_number(context), omp_get_initial_device());
}

struct __gpuc_device {
    struct __gpuc_description *description;
    /* On NVIDIA, where the runtime only pretends to lock memory. */
    void *cuda_context;
    int (*set_cuda_context)(void *);
    int is_constructed;
};

/* The lock also keeps other threads' regions behind the constructors. */
__GPUC_ONE_COPY pthread_mutex_t __gpuc_devices_lock = PTHREAD_MUTEX_INITIALIZER;
__GPUC_ONE_COPY struct __gpuc_device *__gpuc_devices;

/* Leaves the description null if the image does not run on this device. */
static inline void __gpuc_describe(struct __gpuc_device *it, int device) {
    void *context = (void *)(intptr_t)device;
    struct __gpuc_description *description = (struct __gpuc_description *)omp_target_alloc(sizeof *description, device);
    int is_nvidia = 0;
    if (!description || __gpuc_launch_set_up(device, description) != 0 ||
        __gpuc_read(context, &is_nvidia, &description->is_nvidia, sizeof is_nvidia) != 0) {
        omp_target_free(description, device);
        return;
    }
    it->description = description;
    if (is_nvidia) {
        /* The copy has made the device's context current. */
        void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
        ((int (*)(void **))dlsym(driver, "cuCtxGetCurrent"))(&it->cuda_context);
        it->set_cuda_context = (int (*)(void *))dlsym(driver, "cuCtxSetCurrent");
    }
}

static inline int __gpuc_attach_described(const struct __gpuc_device *it, int device) {
    static const char *const names[] = {__GPUC_VARIABLES(__GPUC_NAME)};
    const size_t count = sizeof names / sizeof *names;
    if (it->set_cuda_context) {
        it->set_cuda_context(it->cuda_context);
        return gpuc_attach_variables(GPUC_CUDA, names, count, it->description);
    }
    gpuc_runtime runtime = {(void *)(intptr_t)device, __gpuc_allocate, __gpuc_release, __gpuc_pin,
                            __gpuc_unpin,             __gpuc_read,     __gpuc_write};
    return gpuc_attach_with_hsa(&runtime, names, count, it->description);
}

/* Serves the target regions of this executable or shared library on one device, and runs the device's constructors.
 * Returns 0, or -1 with a reason in gpuc_error(). It does nothing where the regions would run on the host. Each target
 * construct calls it for you.
 */
static inline int gpuc_attach_openmp(int device) {
    int count = omp_get_num_devices(), status = 0;
    if (device < 0 || device >= count)
        return 0;
    pthread_mutex_lock(&__gpuc_devices_lock);
    if (!__gpuc_devices && !(__gpuc_devices = (struct __gpuc_device *)calloc((size_t)count, sizeof *__gpuc_devices)))
        abort();
    struct __gpuc_device *it = &__gpuc_devices[device];
    if (!it->description)
        __gpuc_describe(it, device);
    if (it->description) {
        status = __gpuc_attach_described(it, device);
        if (!it->is_constructed) {
            it->is_constructed = 1;
            __gpuc_launch_set_up(device, NULL);
            (void)gpuc_flush();
        }
    }
    pthread_mutex_unlock(&__gpuc_devices_lock);
    return status;
}

#endif
