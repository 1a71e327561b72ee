//! The names and the messages of the errors that we return, and of others that programs often name.
//!
//! Programs match on the messages, so they are AMD's runtime's. A test compares the two.

use std::ffi::CStr;

pub struct Words {
    pub code: i32,
    pub name: &'static CStr,
    pub message: &'static CStr,
}

macro_rules! errors {
    ($($code:literal: $name:literal, $message:literal;)*) => {
        pub const ALL: &[Words] = &[$(Words { code: $code, name: $name, message: $message }),*];
    };
}

pub fn words(code: i32) -> Option<&'static Words> {
    ALL.iter().find(|it| it.code == code)
}

errors! {
    0: c"hipSuccess", c"no error";
    1: c"hipErrorInvalidValue", c"invalid argument";
    2: c"hipErrorOutOfMemory", c"out of memory";
    3: c"hipErrorNotInitialized", c"initialization error";
    4: c"hipErrorDeinitialized", c"driver shutting down";
    9: c"hipErrorInvalidConfiguration", c"invalid configuration argument";
    12: c"hipErrorInvalidPitchValue", c"invalid pitch argument";
    13: c"hipErrorInvalidSymbol", c"invalid device symbol";
    17: c"hipErrorInvalidDevicePointer", c"invalid device pointer";
    21: c"hipErrorInvalidMemcpyDirection", c"invalid copy direction for memcpy";
    35: c"hipErrorInsufficientDriver", c"driver version is insufficient for runtime version";
    52: c"hipErrorMissingConfiguration", c"__global__ function call is not configured";
    98: c"hipErrorInvalidDeviceFunction", c"invalid device function";
    100: c"hipErrorNoDevice", c"no ROCm-capable device is detected";
    101: c"hipErrorInvalidDevice", c"invalid device ordinal";
    200: c"hipErrorInvalidImage", c"device kernel image is invalid";
    201: c"hipErrorInvalidContext", c"invalid device context";
    209: c"hipErrorNoBinaryForGpu", c"no kernel image is available for execution on the device";
    215: c"hipErrorUnsupportedLimit", c"limit is not supported on this architecture";
    217: c"hipErrorPeerAccessUnsupported", c"peer access is not supported between these two devices";
    218: c"hipErrorInvalidKernelFile", c"invalid kernel file";
    301: c"hipErrorFileNotFound", c"file not found";
    303: c"hipErrorSharedObjectInitFailed", c"shared object initialization failed";
    400: c"hipErrorInvalidHandle", c"invalid resource handle";
    401: c"hipErrorIllegalState", c"the operation cannot be performed in the present state";
    500: c"hipErrorNotFound", c"named symbol not found";
    600: c"hipErrorNotReady", c"device not ready";
    700: c"hipErrorIllegalAddress", c"an illegal memory access was encountered";
    701: c"hipErrorLaunchOutOfResources", c"too many resources requested for launch";
    702: c"hipErrorLaunchTimeOut", c"the launch timed out and was terminated";
    704: c"hipErrorPeerAccessAlreadyEnabled", c"peer access is already enabled";
    705: c"hipErrorPeerAccessNotEnabled", c"peer access has not been enabled";
    708: c"hipErrorSetOnActiveProcess", c"cannot set while device is active in this process";
    709: c"hipErrorContextIsDestroyed", c"context is destroyed";
    710: c"hipErrorAssert", c"device-side assert triggered";
    712: c"hipErrorHostMemoryAlreadyRegistered", c"part or all of the requested memory range is already mapped";
    713: c"hipErrorHostMemoryNotRegistered", c"pointer does not correspond to a registered memory region";
    719: c"hipErrorLaunchFailure", c"unspecified launch failure";
    720: c"hipErrorCooperativeLaunchTooLarge", c"too many blocks in cooperative launch";
    801: c"hipErrorNotSupported", c"operation not supported";
    900: c"hipErrorStreamCaptureUnsupported", c"operation not permitted when stream is capturing";
    901: c"hipErrorStreamCaptureInvalidated", c"operation failed due to a previous error during capture";
    902: c"hipErrorStreamCaptureMerge", c"operation would result in a merge of separate capture sequences";
    903: c"hipErrorStreamCaptureUnmatched", c"capture was not ended in the same stream as it began";
    904: c"hipErrorStreamCaptureUnjoined", c"capturing stream has unjoined work";
    905: c"hipErrorStreamCaptureIsolation", c"dependency created on uncaptured work in another stream";
    906: c"hipErrorStreamCaptureImplicit",
        c"operation would make the legacy stream depend on a capturing blocking stream";
    907: c"hipErrorCapturedEvent", c"operation not permitted on an event last recorded in a capturing stream";
    908: c"hipErrorStreamCaptureWrongThread",
        c"attempt to terminate a thread-local capture sequence from another thread";
    910: c"hipErrorGraphExecUpdateFailure",
        c"the graph update was not performed because it included changes which violated constraints specific to instantiated graph update";
    999: c"hipErrorUnknown", c"unknown error";
}
