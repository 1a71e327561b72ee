//! A stand-in for `libcuda.so.1` that runs PTX in the simulator. It is for tests only.
//!
//! It keeps the rules of the driver API that can deadlock or break a library like ours:
//!
//! - A launch returns at once, unless `CUDA_LAUNCH_BLOCKING` is 1.
//! - Allocating, freeing, pinning, copying, setting a limit, loading a module and first looking a
//!   kernel up all wait for running kernels.
//! - After a trap or a fault, every call on the context fails until it is reset. A reset frees
//!   everything, keeps the context's handle, and uses its addresses again.
//! - While a stream is being captured, those same calls fail and spoil the capture, unless the
//!   thread is in the relaxed mode.
//!
//! There are two devices, or `GPUC_STAND_IN_DEVICES`. Each runs one kernel at a time, in the order
//! of the launches, which a driver may also do. But a kernel that can only wait is preempted by one
//! of another stream. A graph's kernel has the same `%gridid` at each launch, as it is reported to on
//! NVIDIA's GPUs. Why a kernel has stopped goes to `stderr`.
//!
//! `GPUC_STAND_IN_SEED` chooses the simulator's random schedule, with `GPUC_STAND_IN_RACE_CHECK` its
//! check for races too. Kernels must then not wait for each other.
//!
//! A cubin must be one of an image below the folder `GPUC_STAND_IN_IMAGES`, whose PTX then runs in
//! its place. Its chip and its registers count. `CUDA_DISABLE_PTX_JIT=1` refuses PTX.
//!
//! Each function's contract is that of `cuda.h`, so none repeats it.
//!
//! From the bottom up: `status`, `job`, `capture`, `context`, `cubin`, `streams`, `devices`, `memory`,
//! `modules` and `link`.

#![allow(unsafe_code, non_snake_case)]
#![allow(clippy::missing_safety_doc, clippy::undocumented_unsafe_blocks)]

mod capture;
mod context;
mod cubin;
mod devices;
mod job;
mod link;
mod memory;
mod modules;
mod status;
mod streams;

use std::ffi::c_void;

use status::Status;

type Handle = *mut c_void;

/// Gives a call's one result.
unsafe fn answer<T>(place: *mut T, call: impl FnOnce() -> Result<T, Status>) -> Status {
    if place.is_null() {
        return Status::InvalidValue;
    }
    run(|| call().map(|value| unsafe { place.write(value) }))
}

fn run(call: impl FnOnce() -> Result<(), Status>) -> Status {
    call().err().unwrap_or(Status::Success)
}

/// Handles live for ever, so that a stale one is an error and not a crash.
fn handle<T>(object: T) -> Handle {
    Box::into_raw(Box::new(object)).cast()
}

unsafe fn object<T>(handle: Handle) -> Result<&'static T, Status> {
    unsafe { handle.cast::<T>().as_ref() }.ok_or(Status::InvalidHandle)
}
