//! How a program ends.
//!
//! No instruction ends a whole kernel cleanly. So a thread tells the host why it is ending, waits
//! until the host has read that and all that came before, and traps.

#![allow(unsafe_code)]

use core::ffi::c_void;

use gpuc_proto::message::Opcode;

use crate::arch::{self, Atomic64, Group, Rmw};
use crate::rpc::{Client, Part};

/// How many handlers a [`Handlers`] holds. C asks for 32, and each static C++ object needs one.
const MAX_HANDLERS: usize = 8192;

pub type Handler = unsafe extern "C" fn(*mut c_void);

pub static AT_EXIT: Handlers = Handlers::empty();

/// Functions to call at the end, last first.
pub struct Handlers {
    claimed: Atomic64,
    /// Each is a function, which is zero until it is ready and once it has run, and its argument.
    entries: [[Atomic64; 2]; MAX_HANDLERS],
}

impl Handlers {
    pub const fn empty() -> Self {
        Self {
            claimed: Atomic64::new(0),
            entries: [const { [Atomic64::new(0), Atomic64::new(0)] }; MAX_HANDLERS],
        }
    }

    /// Returns whether there was room.
    pub fn push(&self, handler: Handler, argument: *mut c_void) -> bool {
        let index = self.claimed.fetch(Rmw::Add, 1);
        let Some([function, data]) = self.entries.get(index as usize) else {
            return false;
        };
        data.store(argument as u64);
        // Releases the argument to the acquiring load in `run`.
        arch::fence_device();
        function.store(handler as usize as u64);
        true
    }

    /// Runs every handler, also those that a handler adds. One thread may call this.
    pub fn run(&self) {
        let mut left = self.claimed.load();
        while left != 0 {
            left = left.min(MAX_HANDLERS as u64) - 1;
            let [function, data] = &self.entries[left as usize % MAX_HANDLERS];
            let address = function.load_acquire();
            if address != 0 {
                function.store(0);
                let claimed = self.claimed.load();
                // SAFETY: `push` stored a handler and the argument that goes with it.
                unsafe {
                    core::mem::transmute::<usize, Handler>(address as usize)(data.load() as _);
                }
                if self.claimed.load() != claimed {
                    left = self.claimed.load();
                }
            }
        }
    }
}

/// Ends the program with `status`, after one thread has run `clean_up`.
///
/// The first thread to get here decides, and any other waits for the end.
#[inline]
pub fn exit_after(status: i32, clean_up: impl FnOnce()) -> ! {
    /// One more than the index of the thread that is exiting.
    static EXITING: Atomic64 = Atomic64::new(0);

    let group = Group::active();
    if group.is_leader() {
        let me = arch::global_thread_index() + 1;
        let exiting = EXITING.compare_swap(0, me);
        // A handler may call `exit` again.
        if exiting == 0 || exiting == me {
            clean_up();
            send_ending(Group::alone(), Opcode::Exit, status as u32, &[]);
        }
    }
    // Where lanes share a program counter, the others must not start waiting before the leader
    // has had its turn.
    group.sync();
    loop {
        arch::sleep(1 << 19);
        EXITING.load();
    }
}

/// Ends the program with `status` at once.
#[inline(never)]
pub fn exit_now(status: i32) -> ! {
    send_ending(Group::active(), Opcode::Exit, status as u32, &[]);
    arch::trap()
}

#[inline(never)]
pub fn abort() -> ! {
    send_ending(Group::active(), Opcode::Abort, 0, &[]);
    arch::trap()
}

/// # Safety
/// Each pointer is null or a C string.
#[inline(never)]
pub unsafe fn assertion_failed(
    expression: *const u8,
    file: *const u8,
    line: u32,
    function: *const u8,
) -> ! {
    // SAFETY: the caller's promise.
    let text = |text| unsafe { Part::text(text) };
    let line = [line.into()];
    let parts = [
        Part::words(&line),
        text(expression),
        text(file),
        text(function),
    ];
    send_ending(Group::active(), Opcode::Assert, 0, &parts);
    arch::trap()
}

/// Ends the program with `message`, in which `detail` stands for a `%s`.
///
/// # Safety
/// Each pointer is null or a C string.
#[inline(never)]
pub unsafe fn fatal(message: *const u8, detail: *const u8) -> ! {
    // SAFETY: the caller's promise.
    let parts = unsafe { [Part::text(message), Part::text(detail)] };
    send_ending(Group::active(), Opcode::Fatal, 0, &parts);
    arch::trap()
}

/// Collective. The leader traps and so ends the kernel; the other lanes never get past its sync.
#[inline(never)]
pub(crate) fn send_ending(group: Group, opcode: Opcode, detail: u32, parts: &[Part]) {
    let client = Client::attached();
    let end = client.send(group, opcode, detail, parts);
    if group.is_leader() {
        // Nothing promises that stores in flight survive a trap.
        client.wait_until_read(end);
        arch::trap();
    }
    group.sync();
}
