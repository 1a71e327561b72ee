//! The C++ ABI's guards for function-local statics, its virtual functions that must not run, and
//! the end of a program that fails a check of libc++'s.

use crate::arch::{self, Atomic32, Group, Mask};

/// Compiled code tests the guard's first byte itself.
const DONE: u32 = 1;
const BUSY: u32 = 1 << 8;

const SLEEP_NANOSECONDS: u32 = 256;

/// Returns 1 to the one thread that is to initialise. `gpuc-cc` uses this and the next two in place
/// of `__cxa_guard_acquire`: see its `link/guards.rs`.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn __gpuc_guard_try(guard: &Atomic32) -> i32 {
    (guard.load() == 0 && guard.compare_swap(0, BUSY) == 0).into()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn __gpuc_guard_group() -> Mask {
    Group::active().mask()
}

/// Collective: waits until the static is ready.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn __gpuc_guard_wait(guard: &Atomic32, lanes: Mask) {
    // If one of these lanes is initialising it, the others must not start waiting before it has.
    Group::from_mask(lanes).sync();
    // Acquires from the fence in `__cxa_guard_release`.
    while guard.load_acquire() != DONE {
        arch::sleep(SLEEP_NANOSECONDS);
    }
}

/// Safe only where a lane can wait for another of its warp.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn __cxa_guard_acquire(guard: &Atomic32) -> i32 {
    while guard.load_acquire() != DONE {
        if __gpuc_guard_try(guard) != 0 {
            return 1;
        }
        arch::sleep(SLEEP_NANOSECONDS);
    }
    0
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn __cxa_guard_release(guard: &Atomic32) {
    arch::fence_device();
    guard.store(DONE);
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn __gpuc_fatal(message: *const u8, detail: *const u8) -> ! {
    // SAFETY: libc++ passes C strings.
    unsafe { crate::exit::fatal(message, detail) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn __cxa_pure_virtual() -> ! {
    crate::exit::abort()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn __cxa_deleted_virtual() -> ! {
    crate::exit::abort()
}
