//! `<signal.h>`.

use core::ffi::CStr;

use gpuc_proto::message::STDERR;

use crate::errno::{self, EINVAL};
use crate::link_time;
use crate::rpc::Client;
use crate::signal::{self, Action, RESTART, Set, Signal};
use crate::stdio::stream;

const ERROR: u64 = u64::MAX;

// What `sigprocmask` does with a set.
const BLOCK: i32 = 0;
const UNBLOCK: i32 = 1;
const SET_MASK: i32 = 2;

/// `struct sigaction`.
#[repr(C)]
pub struct SigAction {
    handler: u64,
    mask: Set,
    flags: u32,
}

fn status(result: Result<(), i32>) -> i32 {
    super::status::status(errno::report(result))
}

fn valid(number: i32) -> Result<Signal, i32> {
    Signal::new(number).ok_or(EINVAL)
}

/// Returns the action that there was.
fn exchange(number: i32, new: Option<Action>) -> Result<Action, i32> {
    let signal = valid(number)?;
    let old = signal.action();
    match new {
        Some(_) if !signal.can_be_caught() => return Err(EINVAL),
        Some(action) => signal.set_action(action),
        None => {}
    }
    Ok(old)
}

/// As in glibc, the handler stays, and the signal is blocked while it runs.
#[unsafe(no_mangle)]
pub extern "C" fn signal(number: i32, handler: u64) -> u64 {
    let action = |signal: Signal| Action {
        handler,
        mask: signal.bit(),
        flags: RESTART,
    };
    let new = valid(if handler == ERROR { 0 } else { number }).map(action);
    errno::report(new.and_then(|new| exchange(number, Some(new)))).map_or(ERROR, |old| old.handler)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sigaction(number: i32, new: *const SigAction, old: *mut SigAction) -> i32 {
    // SAFETY: POSIX requires null or an action.
    let new = unsafe { new.as_ref() }.map(
        |&SigAction {
             handler,
             mask,
             flags,
         }| Action {
            handler,
            mask,
            flags,
        },
    );
    status(exchange(number, new).map(
        |Action {
             handler,
             mask,
             flags,
         }| {
            if !old.is_null() {
                // SAFETY: POSIX requires null or room for an action.
                unsafe {
                    old.write(SigAction {
                        handler,
                        mask,
                        flags,
                    })
                };
            }
        },
    ))
}

#[unsafe(no_mangle)]
pub extern "C" fn raise(number: i32) -> i32 {
    status(if number == 0 {
        Ok(())
    } else {
        valid(number).map(Signal::raise)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pthread_sigmask(how: i32, set: *const Set, old: *mut Set) -> i32 {
    link_time::signals::mark();
    let blocked = signal::blocked();
    // SAFETY: POSIX requires null or a set.
    let new = match (how, unsafe { set.as_ref() }) {
        (_, None) => blocked,
        (BLOCK, Some(set)) => blocked | set,
        (UNBLOCK, Some(set)) => blocked & !set,
        (SET_MASK, Some(&set)) => set,
        _ => return EINVAL,
    };
    if !old.is_null() {
        // SAFETY: POSIX requires null or room for a set.
        unsafe { old.write(blocked) };
    }
    signal::set_blocked(new);
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sigprocmask(how: i32, set: *const Set, old: *mut Set) -> i32 {
    // SAFETY: it requires what that does.
    status(match unsafe { pthread_sigmask(how, set, old) } {
        0 => Ok(()),
        error => Err(error),
    })
}

/// Each writes a whole set, which may not have been initialised.
macro_rules! whole_sets {
    ($($name:ident = $set:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(set: *mut Set) -> i32 {
            // SAFETY: POSIX requires room for a set.
            unsafe { set.write($set) };
            0
        }
    )*};
}

whole_sets! {
    sigemptyset = 0;
    sigfillset = !(0b11 << 31);
    sigpending = signal::pending();
}

export! {
    sigaddset(set: &mut Set, number: i32) -> i32 = status(valid(number).map(|it| *set |= it.bit()));
    sigdelset(set: &mut Set, number: i32) -> i32 = status(valid(number).map(|it| *set &= !it.bit()));
    sigismember(set: &Set, number: i32) -> i32 = match number {
        1..=64 => (set >> (number - 1) & 1) as i32,
        _ => status(Err(EINVAL)),
    };
}

/// The message of an assertion that need not end the program, as a handler may jump away.
#[inline(never)]
pub(super) unsafe fn print_assertion(
    expression: *const u8,
    file: *const u8,
    mut line: u32,
    function: *const u8,
) {
    let text = |it: *const u8| {
        if it.is_null() {
            &[]
        } else {
            // SAFETY: `assert` passes null or C strings.
            unsafe { CStr::from_ptr(it.cast()) }.to_bytes()
        }
    };
    let (mut digits, mut count) = ([0; 10], 0);
    for digit in digits.iter_mut().rev() {
        if line != 0 || count == 0 {
            (*digit, line, count) = (b'0' + (line % 10) as u8, line / 10, count + 1);
        }
    }
    let number = digits.get(digits.len() - count..).unwrap_or_default();
    let parts = [
        text(file),
        b":",
        number,
        b": ",
        text(function),
        b": Assertion `",
        text(expression),
        b"' failed.",
    ];
    let (mut message, mut len) = ([0; 512], 0);
    for (to, &byte) in message.iter_mut().zip(parts.into_iter().flatten()) {
        (*to, len) = (byte, len + 1);
    }
    stream::write(
        Client::attached(),
        STDERR,
        message.get(..len).unwrap_or_default(),
        true,
    );
}
