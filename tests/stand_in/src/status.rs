//! `CUresult`, and its names.

use std::ffi::{CStr, c_char, c_int};

use crate::answer;

macro_rules! statuses {
    ($($variant:ident = $code:literal, $name:literal, $text:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(C)]
        pub enum Status {
            $($variant = $code,)*
        }

        fn words(code: c_int) -> Result<[&'static CStr; 2], Status> {
            match code {
                $($code => Ok([$name, $text]),)*
                _ => Err(Status::InvalidValue),
            }
        }
    };
}

statuses! {
    Success = 0, c"CUDA_SUCCESS", c"success";
    InvalidValue = 1, c"CUDA_ERROR_INVALID_VALUE", c"an argument is wrong";
    OutOfMemory = 2, c"CUDA_ERROR_OUT_OF_MEMORY", c"the device's memory is full";
    NotInitialized = 3, c"CUDA_ERROR_NOT_INITIALIZED", c"cuInit has not been called";
    NoDevice = 100, c"CUDA_ERROR_NO_DEVICE", c"there is no device";
    InvalidDevice = 101, c"CUDA_ERROR_INVALID_DEVICE", c"there is no such device";
    InvalidImage = 200, c"CUDA_ERROR_INVALID_IMAGE", c"the cubin is unknown";
    InvalidContext = 201, c"CUDA_ERROR_INVALID_CONTEXT", c"no context is current";
    NoBinaryForGpu = 209, c"CUDA_ERROR_NO_BINARY_FOR_GPU", c"the cubin is for another chip";
    InvalidPtx = 218, c"CUDA_ERROR_INVALID_PTX", c"the PTX is wrong";
    JitDisabled = 223, c"CUDA_ERROR_JIT_COMPILATION_DISABLED", c"PTX may not be compiled";
    FileNotFound = 301, c"CUDA_ERROR_FILE_NOT_FOUND", c"there is no such file";
    InvalidHandle = 400, c"CUDA_ERROR_INVALID_HANDLE", c"a handle is not of this context";
    IllegalState = 401, c"CUDA_ERROR_ILLEGAL_STATE", c"the stream is in the wrong state";
    NotFound = 500, c"CUDA_ERROR_NOT_FOUND", c"nothing has that name";
    NotReady = 600, c"CUDA_ERROR_NOT_READY", c"the work has not ended";
    IllegalAddress = 700, c"CUDA_ERROR_ILLEGAL_ADDRESS", c"a kernel has faulted";
    OutOfResources = 701, c"CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", c"the block has too many registers";
    AlreadyRegistered = 712, c"CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED", c"the memory is pinned";
    NotRegistered = 713, c"CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED", c"the memory is not pinned";
    LaunchFailed = 719, c"CUDA_ERROR_LAUNCH_FAILED", c"a kernel has trapped";
    NotSupported = 801, c"CUDA_ERROR_NOT_SUPPORTED", c"the stand-in lacks this";
    CaptureUnsupported = 900, c"CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED", c"not during a capture";
    CaptureInvalidated = 901, c"CUDA_ERROR_STREAM_CAPTURE_INVALIDATED", c"the capture is spoilt";
    CaptureImplicit = 906, c"CUDA_ERROR_STREAM_CAPTURE_IMPLICIT", c"a captured stream blocks this";
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuGetErrorName(code: c_int, name: *mut *const c_char) -> Status {
    unsafe { answer(name, || Ok(words(code)?[0].as_ptr())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuGetErrorString(code: c_int, text: *mut *const c_char) -> Status {
    unsafe { answer(text, || Ok(words(code)?[1].as_ptr())) }
}
