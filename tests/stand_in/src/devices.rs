//! Devices and their contexts.

use std::ffi::{c_char, c_int, c_uint};
use std::sync::OnceLock;

use gpuc_sim::Config;

use crate::capture::forbid_while_any_captures;
use crate::context::{self, CURRENT, Context};
use crate::{Handle, Status, answer, object, run};

const NAME: &[u8] = b"Stand-in GPU\0";

static CONTEXTS: OnceLock<Vec<&'static Context>> = OnceLock::new();

pub fn contexts() -> Result<&'static [&'static Context], Status> {
    Ok(CONTEXTS.get().ok_or(Status::NotInitialized)?)
}

fn context_of(device: c_int) -> Result<&'static Context, Status> {
    let context = contexts()?.get(device as usize);
    context.copied().ok_or(Status::InvalidDevice)
}

fn handle_of(context: &Context) -> Handle {
    std::ptr::from_ref(context).cast_mut().cast()
}

#[unsafe(no_mangle)]
pub extern "C" fn cuInit(flags: c_uint) -> Status {
    let count = std::env::var("GPUC_STAND_IN_DEVICES").map_or(2, |text| text.parse().unwrap());
    match (flags, count) {
        (1.., _) => Status::InvalidValue,
        (_, 0) => Status::NoDevice,
        _ => {
            CONTEXTS.get_or_init(|| (0..count).map(Context::start).collect());
            Status::Success
        }
    }
}

/// NVRTC asks any driver that it finds for its private functions, and does without them.
#[unsafe(no_mangle)]
pub extern "C" fn cuGetExportTable(_table: *mut Handle, _id: Handle) -> Status {
    Status::NotSupported
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuDriverGetVersion(version: *mut c_int) -> Status {
    unsafe { answer(version, || Ok(13_000)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuDeviceGetCount(count: *mut c_int) -> Status {
    unsafe { answer(count, || Ok(contexts()?.len() as c_int)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuDeviceGet(device: *mut c_int, number: c_int) -> Status {
    unsafe { answer(device, || Ok(context_of(number)?.device)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuDeviceGetName(name: *mut c_char, room: c_int, device: c_int) -> Status {
    let bytes = NAME.len().min(room as usize);
    run(|| context_of(device).map(|_| unsafe { name.copy_from(NAME.as_ptr().cast(), bytes) }))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuDeviceGetAttribute(
    value: *mut c_int,
    attribute: c_int,
    device: c_int,
) -> Status {
    const WARP_SIZE: c_int = 10;
    const MULTIPROCESSORS: c_int = 16;
    const MULTIPROCESSOR_THREADS: c_int = 39;
    const CAPABILITY_MAJOR: c_int = 75;
    const CAPABILITY_MINOR: c_int = 76;

    let known = match attribute {
        WARP_SIZE => Ok(32),
        MULTIPROCESSORS => Ok(Config::default().multiprocessors as c_int),
        MULTIPROCESSOR_THREADS => Ok(Config::default().threads_per_multiprocessor as c_int),
        CAPABILITY_MAJOR => Ok(9),
        CAPABILITY_MINOR => Ok(0),
        _ => Err(Status::NotSupported),
    };
    unsafe { answer(value, || context_of(device).and(known)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuDevicePrimaryCtxRetain(context: *mut Handle, device: c_int) -> Status {
    unsafe { answer(context, || context_of(device).map(handle_of)) }
}

#[unsafe(no_mangle)]
pub extern "C" fn cuDevicePrimaryCtxReset_v2(device: c_int) -> Status {
    run(|| context_of(device).map(Context::reset))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuCtxGetCurrent(context: *mut Handle) -> Status {
    let current = CURRENT.get().map_or(Handle::default(), handle_of);
    unsafe { answer(context, || contexts().map(|_| current)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuCtxSetCurrent(context: Handle) -> Status {
    run(|| contexts().map(|_| CURRENT.set(unsafe { object(context) }.ok())))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuCtxGetDevice(device: *mut c_int) -> Status {
    let current = CURRENT.get().ok_or(Status::InvalidContext);
    unsafe { answer(device, || Ok(current?.device)) }
}

#[unsafe(no_mangle)]
pub extern "C" fn cuCtxSynchronize() -> Status {
    run(|| {
        let context = context::current()?;
        forbid_while_any_captures(context.device)?;
        context.wait_for(|_| true)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuCtxGetLimit(value: *mut usize, limit: c_uint) -> Status {
    let get = || {
        let limits = context::current()?.state().limits;
        let value = limits.get(limit as usize);
        value.copied().ok_or(Status::NotSupported)
    };
    unsafe { answer(value, get) }
}

#[unsafe(no_mangle)]
pub extern "C" fn cuCtxSetLimit(limit: c_uint, value: usize) -> Status {
    run(|| {
        let limits = &mut context::idle()?.0.state().limits;
        *limits.get_mut(limit as usize).ok_or(Status::NotSupported)? = value;
        Ok(())
    })
}
