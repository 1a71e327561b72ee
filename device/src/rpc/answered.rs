//! Answered calls: one round trip for a whole group.

use gpuc_proto::message::Opcode;
use gpuc_proto::ring::{MAX_LANES, REPLY_PENDING, REPLY_SLOTS};

use super::words::prefixed;
use super::{Client, Message, Part, SharedText};
use crate::arch::{self, Group};

/// Polls that do not sleep, which is how long a prompt answer takes.
const EAGER_POLLS: u32 = 8;
const LONGEST_SLEEP: u32 = 1 << 17;

/// A reply slot that a group owns. It is taken before any ticket, so a slow answer never pins the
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
        let mut index = arch::warp_index() % REPLY_SLOTS;
        if group.is_leader() {
            let mut tries = 0;
            // Acquires from the previous owner's fence, so that its last poll is over.
            while client.reply_lock(index).compare_swap(0, 1) != 0 {
                index = (index + 1) % REPLY_SLOTS;
                tries += 1;
                back_off(tries);
            }
            arch::fence_device();
        }
        let index = group.broadcast(index);
        // Keeps the last owner's answers from landing on this one's marks. No test misses it, since
        // the simulated host's stores are never late.
        group.sync();
        Self {
            client,
            group,
            index,
        }
    }

    pub fn index(&self) -> u32 {
        self.index
    }

    /// The index of this lane's reply cell, in a call by `group`.
    #[inline(always)]
    pub fn cell(&self, group: Group) -> u32 {
        self.index * MAX_LANES + group.rank()
    }

    /// Collective over `group`, which is all or some of the slot's owners. They must then wait for
    /// their cells.
    #[inline(always)]
    pub fn send<W>(&self, group: Group, message: Message<W>)
    where
        W: Iterator<Item = u64> + Clone,
    {
        let index = self.cell(group);
        // Publishing the record releases this store too, so the host's answer comes after it.
        self.client.reply_cell(index).store(REPLY_PENDING);
        let message = Message {
            opcode: message.opcode,
            detail: message.detail,
            words: prefixed(index.into(), message.words),
        };
        self.client.post(group, SharedText::NONE, message);
    }

    /// Collective over `group`: sends `parts` and waits for the answer. The first part is left for
    /// the reply cell.
    #[inline(always)]
    pub fn call<const N: usize>(
        &self,
        group: Group,
        opcode: Opcode,
        detail: u32,
        parts: [Part; N],
    ) -> i64 {
        let index = self.cell(group);
        let (cell, first, mut parts) = (self.client.reply_cell(index), [index.into()], parts);
        // Publishing the record releases this store too, so the host's answer comes after it.
        cell.store(REPLY_PENDING);
        parts[0] = Part::words(&first);
        self.client.send(group, opcode, detail, &parts);
        // The lanes poll together, so that each round is one read across the bus.
        let mut tries = 0;
        loop {
            let answer = cell.load_acquire();
            if group.all(answer != REPLY_PENDING) {
                return answer as i64;
            }
            tries += 1;
            back_off(tries);
        }
    }
}

impl Drop for ReplySlot<'_> {
    /// Collective.
    #[inline(always)]
    fn drop(&mut self) {
        // Keeps each lane's last poll from seeing the next owner's mark. No test misses it, since no
        // simulated load sees a later store.
        self.group.sync();
        if self.group.is_leader() {
            arch::fence_device();
            self.client.reply_lock(self.index).store(0);
        }
        // No test misses this, as only a compiler could sink the unlocking store below a later
        // wait of the other lanes.
        self.group.sync();
    }
}

#[inline(always)]
pub(super) fn back_off(tries: u32) {
    if tries >= EAGER_POLLS {
        arch::sleep(tries.saturating_mul(256).min(LONGEST_SLEEP));
    }
}
