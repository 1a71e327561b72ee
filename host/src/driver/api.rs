//! The calls and constants of NVIDIA's driver API and of HIP's runtime that gpuc uses.
//!
//! HIP mirrors the driver API, so one table serves both. A test checks every entry against both
//! vendors' headers.

#![allow(unsafe_code, missing_docs)]

use std::ffi::{c_char, c_int, c_uchar, c_uint, c_void};

use libloading::os::unix::Library;

use super::Vendor;

/// A context, a module, a kernel or a stream.
pub type Handle = *mut c_void;
/// Zero for success.
pub type Status = c_int;

/// An entry's name in CUDA and in HIP. It is empty where a vendor lacks it.
pub type Names = [&'static str; 2];

/// What a parameter must agree on with C's: its size, and that of what it points to.
pub trait Parameter {
    const BYTES: usize;
    /// Zero for what is not a pointer, and for a pointer to `void` or to an opaque type.
    const POINTEE_BYTES: usize = 0;
}

macro_rules! parameters {
    ($($type:ty $(=> $pointee:ty)?),*) => {$(
        impl Parameter for $type {
            const BYTES: usize = size_of::<$type>();
            $(const POINTEE_BYTES: usize = size_of::<$pointee>();)?
        }
    )*};
}

parameters!(
    c_uchar,
    c_int,
    c_uint,
    u64,
    usize,
    *mut c_void,
    *const c_void
);
parameters!(*mut c_char => c_char, *const c_char => c_char, *mut *const c_char => *const c_char);
parameters!(*mut c_int => c_int, *mut u64 => u64, *mut usize => usize, *mut Handle => Handle);

macro_rules! constants {
    ($($name:ident: $type:ty = $value:literal, $cuda:literal | $hip:literal;)*) => {
        $(pub const $name: $type = $value;)*
        pub const CONSTANTS: &[(Names, i64)] = &[$(([$cuda, $hip], $value)),*];
    };
}

constants! {
    ERROR_NO_DEVICE: Status = 100, "CUDA_ERROR_NO_DEVICE" | "hipErrorNoDevice";
    ERROR_INVALID_CONTEXT: Status = 201, "CUDA_ERROR_INVALID_CONTEXT" | "hipErrorInvalidContext";
    ERROR_NOT_FOUND: Status = 500, "CUDA_ERROR_NOT_FOUND" | "hipErrorNotFound";
    ERROR_NOT_READY: Status = 600, "CUDA_ERROR_NOT_READY" | "hipErrorNotReady";
    ERROR_ILLEGAL_INSTRUCTION: Status = 715, "CUDA_ERROR_ILLEGAL_INSTRUCTION" | "";
    ERROR_LAUNCH_FAILED: Status = 719, "CUDA_ERROR_LAUNCH_FAILED" | "hipErrorLaunchFailure";
    STREAM_NON_BLOCKING: c_uint = 1, "CU_STREAM_NON_BLOCKING" | "hipStreamNonBlocking";
    CAPTURE_RELAXED: c_int = 2, "CU_STREAM_CAPTURE_MODE_RELAXED" | "hipStreamCaptureModeRelaxed";
    REGISTER_MAPPED: c_uint = 2, "CU_MEMHOSTREGISTER_DEVICEMAP" | "hipHostRegisterMapped";
    HOST_PORTABLE: c_uint = 1, "CU_MEMHOSTALLOC_PORTABLE" | "hipHostMallocPortable";
    HOST_MAPPED: c_uint = 2, "CU_MEMHOSTALLOC_DEVICEMAP" | "hipHostMallocMapped";
    HIP_HOST_COHERENT: c_uint = 0x4000_0000, "" | "hipHostMallocCoherent";
    LIMIT_STACK: c_int = 0, "CU_LIMIT_STACK_SIZE" | "hipLimitStackSize";
    LIMIT_HEAP: c_int = 2, "CU_LIMIT_MALLOC_HEAP_SIZE" | "hipLimitMallocHeapSize";
    POINTER_BUFFER_ID: c_int = 7, "CU_POINTER_ATTRIBUTE_BUFFER_ID" | "HIP_POINTER_ATTRIBUTE_BUFFER_ID";
    CUDA_MULTIPROCESSORS: c_int = 16, "CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT" | "";
    CUDA_MULTIPROCESSOR_THREADS: c_int = 39, "CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR" | "";
    CUDA_CAPABILITY_MAJOR: c_int = 75, "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR" | "";
    CUDA_CAPABILITY_MINOR: c_int = 76, "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR" | "";
    CUDA_MAX_BLOCK_THREADS: c_int = 0, "CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK" | "";
    CUDA_LOCAL_BYTES: c_int = 3, "CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES" | "";
    CUDA_MAX_DYNAMIC_SHARED: c_int = 8, "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES" | "";
    CUDA_JIT_MAX_REGISTERS: c_int = 0, "CU_JIT_MAX_REGISTERS" | "";
    CUDA_JIT_ERROR_LOG: c_int = 5, "CU_JIT_ERROR_LOG_BUFFER" | "";
    CUDA_JIT_ERROR_LOG_BYTES: c_int = 6, "CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES" | "";
    HIP_MULTIPROCESSORS: c_int = 63, "" | "hipDeviceAttributeMultiprocessorCount";
    HIP_MULTIPROCESSOR_THREADS: c_int = 57, "" | "hipDeviceAttributeMaxThreadsPerMultiProcessor";
    HIP_WALL_CLOCK_KILOHERTZ: c_int = 10_017, "" | "hipDeviceAttributeWallClockRate";
}

macro_rules! calls {
    ($($field:ident($($type:ty),*) = $cuda:literal | $hip:literal;)*) => {
        /// One vendor's functions. One that the vendor lacks panics.
        #[allow(clippy::type_complexity)]
        pub struct Calls {
            $(pub $field: unsafe extern "C-unwind" fn($($type),*) -> Status,)*
        }

        /// Each call, with the two sizes of each [`Parameter`].
        pub const CALLS: &[(Names, &[[usize; 2]])] = &[$(
            ([$cuda, $hip], &[$([<$type>::BYTES, <$type>::POINTEE_BYTES]),*])
        ),*];

        impl Calls {
            pub(super) fn bind(vendor: Vendor, library: &Library) -> Result<Self, libloading::Error> {
                Ok(Self {$($field: {
                    extern "C-unwind" fn lacking($(_: $type),*) -> Status {
                        unreachable!("{}{} is the other vendor's", $cuda, $hip)
                    }
                    match [$cuda, $hip][vendor as usize] {
                        "" => lacking,
                        // SAFETY: the type is that of the vendor's declaration.
                        name => *unsafe { library.get(name) }?,
                    }
                },)*})
            }
        }
    };
}

calls! {
    init(c_uint) = "cuInit" | "hipInit";
    version(*mut c_int) = "cuDriverGetVersion" | "hipDriverGetVersion";
    error_name(Status, *mut *const c_char) = "cuGetErrorName" | "hipDrvGetErrorName";
    error_text(Status, *mut *const c_char) = "cuGetErrorString" | "hipDrvGetErrorString";
    last_error() = "" | "hipPeekAtLastError";
    take_last_error() = "" | "hipGetLastError";

    device_count(*mut c_int) = "cuDeviceGetCount" | "hipGetDeviceCount";
    device(*mut c_int, c_int) = "cuDeviceGet" | "hipDeviceGet";
    device_name(*mut c_char, c_int, c_int) = "cuDeviceGetName" | "hipDeviceGetName";
    device_attribute(*mut c_int, c_int, c_int) = "cuDeviceGetAttribute" | "hipDeviceGetAttribute";
    retain_context(*mut Handle, c_int) = "cuDevicePrimaryCtxRetain" | "";
    current_context(*mut Handle) = "cuCtxGetCurrent" | "";
    set_context(Handle) = "cuCtxSetCurrent" | "";
    create_context(*mut Handle, c_uint, c_int) = "cuCtxCreate_v2" | "";
    destroy_context(Handle) = "cuCtxDestroy_v2" | "";
    push_context(Handle) = "cuCtxPushCurrent_v2" | "";
    pop_context(*mut Handle) = "cuCtxPopCurrent_v2" | "";
    current_device(*mut c_int) = "cuCtxGetDevice" | "hipGetDevice";
    set_device(c_int) = "" | "hipSetDevice";
    limit(*mut usize, c_int) = "cuCtxGetLimit" | "hipDeviceGetLimit";
    set_limit(c_int, usize) = "cuCtxSetLimit" | "hipDeviceSetLimit";
    synchronize() = "cuCtxSynchronize" | "hipDeviceSynchronize";

    create_stream(*mut Handle, c_uint) = "cuStreamCreate" | "hipStreamCreateWithFlags";
    destroy_stream(Handle) = "cuStreamDestroy_v2" | "hipStreamDestroy";
    query_stream(Handle) = "cuStreamQuery" | "hipStreamQuery";
    synchronize_stream(Handle) = "cuStreamSynchronize" | "hipStreamSynchronize";
    swap_capture_mode(*mut c_int) = "cuThreadExchangeStreamCaptureMode" | "hipThreadExchangeStreamCaptureMode";

    memory_info(*mut usize, *mut usize) = "cuMemGetInfo_v2" | "hipMemGetInfo";
    alloc(*mut u64, usize) = "cuMemAlloc_v2" | "hipMalloc";
    free(u64) = "cuMemFree_v2" | "hipFree";
    fill(u64, c_uchar, usize, Handle) = "cuMemsetD8Async" | "hipMemsetD8Async";
    copy_in(u64, *const c_void, usize, Handle) = "cuMemcpyHtoDAsync_v2" | "hipMemcpyHtoDAsync";
    copy_out(*mut c_void, u64, usize, Handle) = "cuMemcpyDtoHAsync_v2" | "hipMemcpyDtoHAsync";
    register(*mut c_void, usize, c_uint) = "cuMemHostRegister_v2" | "hipHostRegister";
    unregister(*mut c_void) = "cuMemHostUnregister" | "hipHostUnregister";
    registered_address(*mut u64, *mut c_void, c_uint) = "cuMemHostGetDevicePointer_v2" | "hipHostGetDevicePointer";
    alloc_host(*mut *mut c_void, usize, c_uint) = "cuMemHostAlloc" | "hipHostMalloc";
    free_host(*mut c_void) = "" | "hipHostFree";
    pointer_attribute(*mut c_void, c_int, u64) = "cuPointerGetAttribute" | "hipPointerGetAttribute";

    load_module(*mut Handle, *const c_void, c_uint, *mut c_int, *mut Handle) = "cuModuleLoadDataEx" | "hipModuleLoadDataEx";
    unload_module(Handle) = "cuModuleUnload" | "";
    variable(*mut u64, *mut usize, Handle, *const c_char) = "cuModuleGetGlobal_v2" | "hipModuleGetGlobal";
    kernel(*mut Handle, Handle, *const c_char) = "cuModuleGetFunction" | "hipModuleGetFunction";
    kernel_attribute(*mut c_int, c_int, Handle) = "cuFuncGetAttribute" | "";
    set_kernel_attribute(Handle, c_int, c_int) = "cuFuncSetAttribute" | "";
    launch(Handle, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, Handle, *mut Handle, *mut Handle) = "cuLaunchKernel" | "hipModuleLaunchKernel";
}
