//! `<setjmp.h>`. The linker makes the jumps: see `cc/link/src/language/jumps`.

use core::ptr::null;

use crate::{exit, signal};

/// `jmp_buf` and `sigjmp_buf`.
#[repr(C)]
pub struct Environment {
    /// The linker stores it after each call of `setjmp`.
    target: u64,
    blocked: signal::Set,
    has_blocked: u64,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sigsetjmp(environment: *mut Environment, saves_blocked: i32) -> i32 {
    let has_blocked = signal::are_used() && saves_blocked != 0;
    let blocked = if has_blocked { signal::blocked() } else { 0 };
    // SAFETY: C requires a `jmp_buf`.
    unsafe {
        environment.write(Environment {
            target: 0,
            blocked,
            has_blocked: has_blocked.into(),
        })
    };
    0
}

macro_rules! forms {
    ($($save:ident),*; $($jump:ident),*) => {
        $(
            #[unsafe(no_mangle)]
            pub unsafe extern "C" fn $save(environment: *mut Environment) -> i32 {
                // SAFETY: C requires a `jmp_buf`.
                unsafe { environment.write(Environment { target: 0, blocked: 0, has_blocked: 0 }) };
                0
            }
        )*
        $(
            #[unsafe(no_mangle)]
            pub unsafe extern "C" fn $jump(environment: *const Environment, value: i32) -> ! {
                // SAFETY: C requires a `jmp_buf` that has been set.
                jump(unsafe { environment.read() }, value)
            }
        )*
    };
}

forms!(setjmp, _setjmp; longjmp, _longjmp, siglongjmp);

#[inline(always)]
fn jump(environment: Environment, value: i32) -> ! {
    if signal::are_used() && environment.has_blocked != 0 {
        signal::set_blocked(environment.blocked);
    }
    __gpuc_unwind(if value == 0 { 1 } else { value }, environment.target)
}

/// The linker turns each call into a return, and calls this for a jump that no frame has taken. It
/// is weak so that the optimiser keeps the calls and their arguments until then.
#[unsafe(no_mangle)]
#[linkage = "weak"]
#[inline(never)]
extern "C" fn __gpuc_unwind(_value: i32, _target: u64) -> ! {
    let message = c"longjmp has no setjmp to go to: its function has returned, or another thread has called it";
    // SAFETY: that is a C string.
    unsafe { exit::fatal(message.as_ptr().cast(), null()) }
}
