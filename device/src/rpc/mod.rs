//! The device's end of the mailbox: calls to the host.
//!
//! A run of slots belongs to the group that took its tickets, from when the host has read the
//! previous lap until the group stores the run's stamp. Then it belongs to the host. A group that
//! holds tickets takes no lock and waits only for the host, and the host waits only for holders of
//! earlier tickets, which are running. So the ring makes progress however many warps share it.
//!
//! [`gpuc_proto::ring`] has the layout.

#![allow(unsafe_code)]

mod answered;
mod call_slot;
pub mod host_call;
mod parts;
mod post;
mod staged_call;
pub mod staging;
pub mod system;
mod words;

use core::mem::offset_of;

use gpuc_proto::ring::{Counters, MailboxDescriptor};

use crate::arch::{self, Atomic32, Atomic64, HostVisible, HostWord};

pub use parts::Part;
pub use post::{Message, SharedText};
pub use words::TextWords;

#[cfg_attr(gpu, unsafe(export_name = "__gpuc_mailbox"))]
pub static MAILBOX: HostVisible<MailboxDescriptor> = HostVisible::new(bytemuck::zeroed());

/// The device's handle on a mailbox.
#[derive(Clone, Copy)]
pub struct Client<'a>(&'a MailboxDescriptor);

impl<'a> Client<'a> {
    /// The program's own mailbox. Traps if no server is attached.
    #[inline]
    pub fn attached() -> Self {
        let descriptor = MAILBOX.get();
        if descriptor.slots == 0 {
            __gpuc_no_server_is_attached();
        }
        Self(descriptor)
    }

    /// # Safety
    /// A server has described `descriptor`, and its memory outlives the client.
    pub unsafe fn new(descriptor: &'a MailboxDescriptor) -> Self {
        Self(descriptor)
    }

    /// The start of the run with this ticket.
    #[inline]
    fn run(self, ticket: u64) -> HostWord {
        // SAFETY: the server maps every slot, and one more run behind them.
        let slots = unsafe { HostWord::at(self.0.slots) };
        slots.offset(self.slot(ticket) * gpuc_proto::ring::SLOT_WORDS)
    }

    #[inline]
    fn stamp(self, ticket: u64) -> HostWord {
        // SAFETY: the server maps a stamp for each slot.
        unsafe { HostWord::at(self.0.stamps) }.offset(self.slot(ticket))
    }

    #[inline]
    fn slot(self, ticket: u64) -> u32 {
        ticket as u32 & (self.0.slot_count - 1)
    }

    #[inline]
    fn read_position(self) -> HostWord {
        // SAFETY: the server maps it.
        unsafe { HostWord::at(self.0.read_position) }
    }

    #[inline]
    fn served_cost(self) -> HostWord {
        self.read_position().offset(1)
    }

    #[inline]
    fn reply_word(self, index: u32) -> HostWord {
        // SAFETY: the server maps the cells, the doorbell and the call slot of each reply slot.
        unsafe { HostWord::at(self.0.replies) }.offset(index)
    }

    #[inline]
    fn next_ticket(self) -> &'a Atomic64 {
        self.counter(offset_of!(Counters, next_ticket))
    }

    #[inline]
    fn known_read_position(self) -> &'a Atomic64 {
        self.counter(offset_of!(Counters, known_read_position))
    }

    #[inline]
    fn posted_cost(self) -> &'a Atomic64 {
        self.counter(offset_of!(Counters, posted_cost))
    }

    #[inline]
    fn known_served_cost(self) -> &'a Atomic64 {
        self.counter(offset_of!(Counters, known_served_cost))
    }

    #[inline]
    fn reply_lock(self, slot: u32) -> &'a Atomic32 {
        let offset = offset_of!(Counters, reply_locks) + 4 * slot as usize;
        // SAFETY: the counters are device memory that is only used atomically.
        unsafe { Atomic32::at(self.0.counters + offset as u64) }
    }

    #[inline]
    fn counter(self, offset: usize) -> &'a Atomic64 {
        // SAFETY: as above.
        unsafe { Atomic64::at(self.0.counters + offset as u64) }
    }
}

/// A debugger shows this name for the trap.
#[cfg_attr(gpu, unsafe(no_mangle))]
#[cold]
#[inline(never)]
pub(crate) extern "C" fn __gpuc_no_server_is_attached() -> ! {
    arch::trap()
}
