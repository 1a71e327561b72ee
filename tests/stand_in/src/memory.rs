//! Device memory, pinned memory and copies.

use std::ffi::{c_int, c_uint, c_void};
use std::slice;
use std::sync::atomic::{AtomicU64, Ordering};

use gpuc_sim::{Fill, Machine, MemoryError};

use crate::context::{self, State};
use crate::{Handle, Status, answer, devices, run, streams};

const DEVICE_BYTES: u64 = 1 << 30;
const REGISTER_MAPPED: c_uint = 2;
const BUFFER_ID: c_int = 7;

fn free_bytes(state: &State) -> u64 {
    DEVICE_BYTES - state.allocations.values().map(|it| it.0).sum::<u64>()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemGetInfo_v2(free: *mut u64, total: *mut u64) -> Status {
    unsafe {
        answer(total, || Ok(DEVICE_BYTES));
        answer(free, || Ok(free_bytes(&context::current()?.state())))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemAlloc_v2(address: *mut u64, bytes: u64) -> Status {
    static IDS: AtomicU64 = AtomicU64::new(1);

    let alloc = || {
        let (context, mut machine) = context::idle()?;
        let mut state = context.state();
        if bytes == 0 {
            return Err(Status::InvalidValue);
        } else if bytes > free_bytes(&state) {
            return Err(Status::OutOfMemory);
        }
        let address = machine.alloc(bytes, Fill::Garbage).unwrap();
        let id = IDS.fetch_add(1, Ordering::Relaxed);
        state.allocations.insert(address, (bytes, id));
        Ok(address)
    };
    unsafe { answer(address, alloc) }
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemFree_v2(address: u64) -> Status {
    run(|| {
        let (context, mut machine) = context::idle()?;
        let known = context.state().allocations.remove(&address);
        known.ok_or(Status::InvalidValue)?;
        machine.free(address).or(Err(Status::InvalidValue))
    })
}

/// It needs no current context, since addresses are unique across devices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuPointerGetAttribute(id: *mut u64, attribute: c_int, at: u64) -> Status {
    if attribute != BUFFER_ID {
        return Status::NotSupported;
    }
    let find = |context: &&context::Context| {
        let state = context.state();
        let (start, &(bytes, id)) = state.allocations.range(..=at).next_back()?;
        (at - start < bytes).then_some(id)
    };
    let search = || (devices::contexts()?.iter().find_map(find)).ok_or(Status::InvalidValue);
    unsafe { answer(id, search) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemHostRegister_v2(
    start: *mut u8,
    bytes: usize,
    flags: c_uint,
) -> Status {
    run(|| {
        let (context, mut machine) = context::idle()?;
        let pinned = &mut context.state().pinned;
        let before = pinned.range(..start.addr() + bytes).next_back();
        if before.is_some_and(|(other, (length, _))| other + length > start.addr()) {
            return Err(Status::AlreadyRegistered);
        } else if flags & REGISTER_MAPPED == 0 {
            return Err(Status::NotSupported);
        }
        let address = unsafe { machine.map_host(start, bytes) };
        pinned.insert(start.addr(), (bytes, address));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuMemHostUnregister(start: usize) -> Status {
    run(|| {
        let (context, mut machine) = context::idle()?;
        let known = context.state().pinned.remove(&start);
        let (_, address) = known.ok_or(Status::NotRegistered)?;
        machine.free(address).or(Err(Status::NotRegistered))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemHostGetDevicePointer_v2(
    address: *mut u64,
    start: usize,
    flags: c_uint,
) -> Status {
    let find = || {
        let known = context::current()?.state().pinned.get(&start).copied();
        Ok(known.filter(|_| flags == 0).ok_or(Status::InvalidValue)?.1)
    };
    unsafe { answer(address, find) }
}

/// A copy with pageable memory may wait until it has ended.
unsafe fn transfer(
    stream: Handle,
    action: impl FnOnce(&mut Machine) -> Result<(), MemoryError>,
) -> Status {
    run(|| {
        let context = unsafe { streams::uncaptured(stream) }?;
        action(&mut *context.machine()?).or(Err(Status::InvalidValue))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemcpyHtoDAsync_v2(
    to: u64,
    from: *const c_void,
    bytes: usize,
    stream: Handle,
) -> Status {
    let from = unsafe { slice::from_raw_parts(from.cast(), bytes) };
    unsafe { transfer(stream, |machine| machine.write(to, from)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemcpyDtoHAsync_v2(
    to: *mut c_void,
    from: u64,
    bytes: usize,
    stream: Handle,
) -> Status {
    let to = unsafe { slice::from_raw_parts_mut(to.cast(), bytes) };
    unsafe { transfer(stream, |machine| machine.read(from, to)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemsetD8Async(to: u64, byte: u8, bytes: usize, on: Handle) -> Status {
    unsafe { transfer(on, |machine| machine.write(to, &vec![byte; bytes])) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemcpyHtoD_v2(to: u64, from: *const c_void, bytes: usize) -> Status {
    unsafe { cuMemcpyHtoDAsync_v2(to, from, bytes, Handle::default()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemcpyDtoH_v2(to: *mut c_void, from: u64, bytes: usize) -> Status {
    unsafe { cuMemcpyDtoHAsync_v2(to, from, bytes, Handle::default()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuMemsetD8_v2(to: u64, byte: u8, bytes: usize) -> Status {
    unsafe { cuMemsetD8Async(to, byte, bytes, Handle::default()) }
}
