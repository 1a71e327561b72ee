//! Calls of the functions that the host has registered. [`gpuc_proto::call`] has the format.

use gpuc_proto::call::{MAX_BACKLOG, MAX_BUFFER_BYTES, ROWS, Request, TOO_LARGE, cost};
use gpuc_proto::message::Opcode;

use super::answered::with_slot;
use super::call_slot::{Callers, earlier_tickets};
use super::staged_call::call_staged;
use super::{Client, Part};
use crate::arch::{self, Group, Rmw};

/// A group without credit sleeps a nanosecond for each byte that it lacks, within these bounds.
const SHORTEST_SLEEP: u64 = 1 << 12;
const LONGEST_SLEEP: u64 = 1 << 19;

/// Posts a copy of `buffer`, together with whichever lanes are here. Gives 0 or [`TOO_LARGE`].
#[inline(never)]
pub fn post(client: Client, id: u32, buffer: &[u8]) -> i32 {
    let fits = buffer.len() <= MAX_BUFFER_BYTES as usize;
    let group = Group::active().ballot(fits);
    if !fits {
        return TOO_LARGE;
    }
    let bytes = buffer.len() as u32;
    let longest = group.max(bytes);
    // Before the leader takes tickets, or a slow handler would block the ring.
    if group.is_leader() {
        take_credit(client, cost(group.size(), longest));
    }
    let request = [Request { id, bytes }.to_word()];
    let parts = [Part::words(&request), Part::bytes(buffer, None)];
    client.send(group, Opcode::Post, 0, &parts);
    0
}

/// The earliest group that waits here waits only for records that have been sent. The counters
/// guard no memory, so they need no ordering.
#[inline(always)]
fn take_credit(client: Client, cost: u64) {
    let before = client.posted_cost().fetch(Rmw::Add, cost);
    let needed = before.saturating_sub(MAX_BACKLOG);
    while client.known_served_cost().load() < needed {
        let served = client.served_cost().load();
        client.known_served_cost().fetch(Rmw::Max, served);
        if served < needed {
            arch::sleep((needed - served).clamp(SHORTEST_SLEEP, LONGEST_SLEEP) as u32);
        }
    }
}

/// Calls together with whichever lanes are here, and gives this lane's result.
///
/// # Safety
/// `staging` is zero, or the address of the staging areas of the client's mailbox.
#[inline(never)]
pub unsafe fn call(client: Client, staging: u64, id: u32, buffer: &mut [u8]) -> i32 {
    let group = Group::active();
    let ticket = earlier_tickets(client, group);
    let bytes = buffer.len() as u32;
    with_slot(client, group, |slot| {
        let callers = Callers {
            client,
            group,
            slot,
            ticket,
        };
        if !group.any(buffer.len() > 8) {
            callers.ask_with_word(id, buffer)
        } else if !group.any(buffer.len() > 8 * ROWS as usize) {
            callers.ask(Request { id, bytes }, buffer).result
        } else {
            // SAFETY: the caller's promise.
            unsafe { call_staged(client, group, slot, ticket, staging, id, buffer) }
        }
    })
}
