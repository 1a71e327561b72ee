//! Answered calls: one round trip for a whole group.

use gpuc_proto::message::Opcode;
use gpuc_proto::ring::{MAX_LANES, REPLY_PENDING, REPLY_SLOTS};

use super::{Client, Part};
use crate::arch::{self, Group};

/// Polls that do not sleep, which is how long a prompt answer takes.
const SPIN_POLLS: u32 = 8;
const LONGEST_SLEEP: u32 = 1 << 17;

/// A reply slot that a group owns. It is taken before any ticket, so a slow answer never blocks the
/// ring, and its owner waits only for the host.
pub(super) struct ReplySlot<'a> {
    client: Client<'a>,
    group: Group,
    index: u32,
}

impl<'a> ReplySlot<'a> {
    /// Collective.
    #[inline(always)]
    pub fn claim(client: Client<'a>, group: Group) -> Self {
        #[inline(never)]
        fn out_of_line(client: Client, group: Group) -> u32 {
            lock_slot(client, group)
        }
        Self {
            client,
            group,
            index: out_of_line(client, group),
        }
    }

    pub fn index(&self) -> u32 {
        self.index
    }

    /// Collective over `group`, which is all or some of the slot's owners: sends `parts` and waits
    /// for the answer. The first part is left for the reply cell.
    #[inline(always)]
    pub fn call<const N: usize>(
        &self,
        group: Group,
        opcode: Opcode,
        detail: u32,
        parts: [Part; N],
    ) -> i64 {
        let index = self.index * MAX_LANES + group.rank();
        let (cell, first, mut parts) = (self.client.reply_word(index), [index.into()], parts);
        // Publishing the record releases this store too, so the host's answer comes after it.
        cell.store(REPLY_PENDING);
        parts[0] = Part::words(&first);
        self.client.send(group, opcode, detail, &parts);
        await_answer(group, || {
            // Acquires whatever else the host has written for this call.
            let answer = cell.load_acquire();
            (answer != REPLY_PENDING).then_some(answer as i64)
        })
    }
}

/// Collective: calls `body` with the index of a slot that the group owns. Unlike [`ReplySlot`], it is
/// inlined, for callers whose every instruction counts.
#[inline(always)]
pub(super) fn with_slot<T>(client: Client, group: Group, body: impl FnOnce(u32) -> T) -> T {
    let index = lock_slot(client, group);
    let result = body(index);
    unlock_slot(client, group, index);
    result
}

#[inline(always)]
fn lock_slot(client: Client, group: Group) -> u32 {
    let mut index = first_choice();
    if group.is_leader() && !try_lock(client, index) {
        index = lock_another(client, index);
    }
    let index = group.broadcast(index);
    // Keeps the last owner's answers from overwriting this owner's pending words. No test fails
    // without this sync, because the simulated host's stores are never late.
    group.sync();
    index
}

/// Spreads the warps of a grid over the slots, in fewer instructions than their index takes.
#[inline(always)]
fn first_choice() -> u32 {
    // Odd, and above the warps of a block.
    const STRIDES: [u32; 3] = [33, 75, 109];
    let [x, y, z] = arch::block_id();
    let step = |index: u32, block: u32, stride| block.wrapping_mul(stride).wrapping_add(index);
    let warp = arch::thread_index() / arch::lane_count();
    step(
        step(step(warp, x, STRIDES[0]), y, STRIDES[1]),
        z,
        STRIDES[2],
    ) % REPLY_SLOTS
}

#[inline(always)]
fn try_lock(client: Client, index: u32) -> bool {
    // Acquires from the previous owner's fence, so that its last poll is over. No test fails without
    // this scope, because the lock guards only host memory, where no simulated block misses a store.
    client.reply_lock(index).swap_acquire(1) == 0
}

/// For one lane, which has found slot `index` taken. Every owner is running, so one will finish.
#[cold]
#[inline(never)]
fn lock_another(client: Client, mut index: u32) -> u32 {
    let mut tries = 0;
    loop {
        index = (index + 1) % REPLY_SLOTS;
        if try_lock(client, index) {
            return index;
        }
        tries += 1;
        back_off(tries);
    }
}

/// Collective: each lane repeats `poll` until it gives something.
///
/// The loop has no collective, as lanes of other groups may join a loop that sleeps. Lanes that
/// still wait stay together, so each round is one read across the bus.
#[inline(always)]
pub(super) fn await_answer<T>(group: Group, mut poll: impl FnMut() -> Option<T>) -> T {
    // On AMD a lane that polls stops its wave, so every lane must have sent all by now. No test
    // fails without this sync, because the simulator's lanes take turns.
    group.sync();
    let mut tries = 0;
    let answer = loop {
        if let Some(answer) = poll() {
            break answer;
        }
        tries += 1;
        back_off(tries);
    };
    // No test fails without this sync, because it only brings the lanes back together.
    group.sync();
    answer
}

impl Drop for ReplySlot<'_> {
    /// Collective.
    #[inline(always)]
    fn drop(&mut self) {
        #[inline(never)]
        fn out_of_line(client: Client, group: Group, index: u32) {
            unlock_slot(client, group, index);
        }
        out_of_line(self.client, self.group, self.index);
    }
}

#[inline(always)]
fn unlock_slot(client: Client, group: Group, index: u32) {
    // Keeps each lane's last poll from seeing the next owner's pending word. No test fails without
    // this sync, because no simulated load sees a later store.
    group.sync();
    if group.is_leader() {
        arch::fence_device();
        client.reply_lock(index).store(0);
    }
    // No test fails without this sync, because only a compiler could sink the unlocking store below
    // a later wait of the other lanes.
    group.sync();
}

#[inline(always)]
fn back_off(tries: u32) {
    if tries >= SPIN_POLLS {
        arch::sleep(tries.saturating_mul(256).min(LONGEST_SLEEP));
    }
}
