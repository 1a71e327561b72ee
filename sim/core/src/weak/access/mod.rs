//! One load, store or atomic operation, a word at a time.

mod race_check;

use super::WeakMemory;
use super::bus::HostWord;
use super::causality::{Event, Observer, View, WarpId, warp_id};
use super::history::{Strength, Word};
use super::patterns::{Message, Offers};
use crate::error::Checked;
use crate::grid::WarpPosition;
use crate::mask::{MAX_LANES, Mask};
use crate::memory::{Access, AccessKind, Bytes, Footprint, Place, Scope, SharedMemory, Space};

/// How many nodes a search may visit to allow a stale value.
const STALE_BUDGET: usize = 256;
/// How many writes behind an op may be, each as likely as the others.
const LAGS: [u32; 8] = [0, 0, 0, 0, 1, 1, 2, 4];

/// Marks the history's addresses of shared memory.
const SHARED: u64 = 1 << 63;

/// An op of some lanes of a warp, while it runs.
pub struct WeakAccess<'a> {
    memory: &'a mut WeakMemory,
    shared: &'a SharedMemory,
    position: WarpPosition,
    warp: WarpId,
    access: Access,
    line: u32,
    lag: u32,
    read_host: bool,
}

impl WeakMemory {
    #[inline(always)]
    pub fn begin<'a>(
        &'a mut self,
        shared: &'a SharedMemory,
        position: WarpPosition,
        lanes: Mask,
        access: &Access,
        line: u32,
    ) -> WeakAccess<'a> {
        let may_lag = !self.is_strict && !access.order.is_indivisible;
        let lag = match self.reorders {
            true => LAGS[self.rng.usize(..LAGS.len())] * u32::from(may_lag),
            false => 0,
        };
        if self.causality.is_lockstep {
            self.causality.tick();
            // A lane releases what the others have done. In `end` it has acquired for them.
            if access.order.releases {
                self.sync_lanes(position, self.warp_size.all());
            }
        }
        if access.order.releases {
            let time = self.causality.tick();
            if access.order.scope == Some(Scope::System) {
                self.release_to_host(position, lanes, time);
            }
        }
        WeakAccess {
            memory: self,
            shared,
            position,
            warp: warp_id(position),
            access: *access,
            line,
            lag,
            read_host: false,
        }
    }
}

impl WeakAccess<'_> {
    #[inline(always)]
    pub fn end(self) {
        // What is read next may have been written later.
        if self.read_host {
            self.memory.causality.tick();
        }
        if self.memory.causality.is_lockstep && self.access.order.acquires {
            (self.memory).sync_lanes(self.position, self.memory.warp_size.all());
        }
    }

    /// Whether it is a plain load that reads the latest values of device memory.
    fn is_plain_and_fresh(&self) -> bool {
        self.lag == 0 && self.access.order.scope.is_none()
    }

    /// Whether it is a plain access to shared memory, of which the history need not know.
    #[inline(always)]
    fn is_plainly_shared(&self, footprint: &Footprint) -> bool {
        let block = &self.memory.blocks[self.position.block_slot];
        footprint.space == Space::Shared
            && self.access.order.scope.is_none()
            && !(block.has_strong_writes && self.memory.reorders)
    }

    /// Whether it is a plain access to a short run of global memory that has no recent write.
    #[inline(never)]
    fn is_unwritten(&self, footprint: &Footprint) -> bool {
        let (range, start) = (footprint.offsets.range(), footprint.span.start);
        matches!(footprint.space, Space::Global | Space::Generic)
            && self.access.order.scope.is_none()
            && range.end - range.start <= MAX_LANES as u64 * self.access.bytes
            && (self.memory.history).has_no_write(start + range.start..start + range.end)
    }

    /// Takes note of a whole warp's load, if it can. The caller then reads memory itself.
    #[inline(always)]
    pub fn takes_whole_load(&mut self, footprint: &Footprint, lanes: Mask, wanted: &[u8]) -> bool {
        let all = first_bytes(self.access.element_bytes);
        if !(self.is_plain_and_fresh()
            || self.is_plainly_shared(footprint)
            || self.is_unwritten(footprint))
        {
            false
        } else if !self.checks_races_in(footprint.space) {
            true
        } else if wanted.iter().all(|bytes| bytes & all == all) {
            self.defer(footprint, lanes)
        } else {
            wanted.iter().all(|bytes| bytes & all == 0)
        }
    }

    /// The same for a store.
    #[inline(always)]
    pub fn takes_whole_store(&mut self, footprint: &Footprint, lanes: Mask) -> bool {
        self.is_plainly_shared(footprint)
            && (!self.checks_races_in(Space::Shared)
                || footprint.offsets.are_distinct() && self.defer(footprint, lanes))
    }

    /// Whether a write lets an earlier one come after it, where it may.
    fn is_slow(&self) -> bool {
        self.lag > 1
    }

    /// A lane's next access, and what is ordered before it.
    #[inline(always)]
    fn next_event(&mut self, lane: usize) -> (Event, View) {
        let event = Event {
            time: self.memory.causality.now(),
            lanes: 1 << lane,
            warp: self.warp,
        };
        (event, self.memory.view(self.position, lane))
    }

    /// The word in the history, unless the history has no need of it. Plain accesses to shared
    /// memory need none until a strong write comes, because one that could be stale is a race.
    #[inline(always)]
    fn word(&mut self, address: u64, bytes: u64) -> Option<Word> {
        match self.access.space.resolve(address) {
            (Space::Shared, address) => {
                let block = &mut self.memory.blocks[self.position.block_slot];
                block.has_strong_writes |=
                    self.access.order.scope.is_some() && self.access.kind != AccessKind::Load;
                let address = SHARED | self.position.block << 31 | address;
                (block.has_strong_writes).then(|| Word::at(address, bytes))
            }
            (Space::Param, _) => None,
            (_, address) => Some(Word::at(address, bytes)),
        }
    }

    /// Whether blocks that this memory cannot see may use the address too.
    #[inline(always)]
    fn is_outside(&self, address: u64) -> bool {
        self.memory.blocks.is_single && self.access.space.resolve(address).0 != Space::Shared
    }

    /// Takes note of an access to such an address.
    fn pass_outside(&mut self, lane: usize, word: Word) {
        let (Some(scope), sent) = (self.access.order.scope, self.memory.host_message) else {
            return;
        };
        if self.access.kind != AccessKind::Store && !sent.is_empty() {
            let offers = Offers::new(sent, View::default(), self.next_event(lane).0, scope);
            self.end_strong_read(lane, word, offers, scope);
        }
        if self.access.kind != AccessKind::Load {
            self.memory.host_message = self.start_strong_write(lane, word, sent, scope);
        }
    }

    /// Reads a lane's elements of `SIZE` bytes. `wanted` says which bytes of each can race.
    #[inline(always)]
    pub fn load<const SIZE: u64>(
        &mut self,
        lane: usize,
        address: u64,
        place: Place,
        values: &mut [u64],
        wanted: &[u8],
    ) -> Checked {
        let address_of = |index| address + index as u64 * SIZE;
        for (index, value) in values.iter_mut().enumerate() {
            *value = match place.element(index, SIZE) {
                Place::Private(bytes) => bytes.load(),
                Place::Host(bytes) if !self.memory.reorders => bytes.load(),
                Place::Public(bytes) => self.load_device(lane, address_of(index), bytes),
                Place::Host(bytes) => self.load_host(lane, HostWord(address_of(index), bytes)),
            };
        }
        if self.checks_races_in(self.access.space.resolve(address).0) {
            for (index, &wanted) in wanted.iter().take(values.len()).enumerate() {
                self.check_race(lane, address_of(index), wanted & first_bytes(SIZE), false)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn load_device(&mut self, lane: usize, address: u64, bytes: Bytes) -> u64 {
        let word = self.word(address, bytes.len());
        let Some(word) = word.filter(|_| !self.is_plain_and_fresh()) else {
            return bytes.load();
        };
        if self.is_outside(address) {
            self.pass_outside(lane, word);
            return bytes.load();
        }
        let ((event, view), scope) = (self.next_event(lane), self.access.order.scope);
        let mut reader = Observer::new(&mut self.memory.causality, event, view, STALE_BUDGET);
        let history = &mut self.memory.history;
        let (value, message) = history.read(word, bytes.load(), self.lag, scope, &mut reader);
        if let Some(scope) = scope {
            let offers = Offers::new(message, View::default(), event, scope);
            self.end_strong_read(lane, word, offers, scope);
        }
        value
    }

    fn load_host(&mut self, lane: usize, word: HostWord) -> u64 {
        self.read_host = true;
        let (event, view) = self.next_event(lane);
        let mut reader = Observer::new(&mut self.memory.causality, event, view, STALE_BUDGET);
        let (value, until) = self.memory.bus.load(word, self.lag > 0, &mut reader);
        if let Some(scope) = self.access.order.scope {
            let offers = self.memory.offers_of_host(until, event, scope);
            self.end_strong_read(lane, Word::at(word.0, word.1.len()), offers, scope);
        }
        value
    }

    /// Lets an atomic operation work on host memory directly. It comes after every earlier store.
    pub fn leave_to_host(&mut self, address: u64) {
        self.memory.bus.send_all(self.memory.causality.now());
        self.memory.bus.forget(address);
    }

    /// Lets the host memory at an address be read directly.
    pub fn bypass(&mut self, address: u64) {
        self.read_host = true;
        self.memory
            .bus
            .send_at(address, self.memory.causality.now());
    }

    #[inline]
    fn end_strong_read(&mut self, lane: usize, word: Word, offers: Offers, scope: Scope) {
        let (threads, causality) = self.memory.threads(self.position);
        threads[lane].observe(word.cell, offers, causality);
        if self.access.order.acquires {
            threads[lane].acquire(Some(word.cell), scope, causality);
            if word.cell >= SHARED / 8 {
                let warps = &mut self.memory.blocks[self.position.block_slot].warps;
                let exchanges = &mut warps[self.position.warp].exchanges;
                exchanges.note_acquire(lane, self.memory.causality.now());
            }
        }
    }

    #[inline]
    fn start_strong_write(
        &mut self,
        lane: usize,
        word: Word,
        read: Message,
        scope: Scope,
    ) -> Message {
        let (writer, _) = self.next_event(lane);
        let (threads, causality) = self.memory.threads(self.position);
        if self.access.order.releases {
            threads[lane].release(Some(word.cell), scope, writer.time);
        }
        threads[lane].message(word.cell, scope, writer, read, causality)
    }

    /// Writes one element, and says whether others could notice.
    #[inline(always)]
    pub fn store(&mut self, lane: usize, address: u64, place: Place, value: u64) -> Checked<bool> {
        let changed = match place {
            Place::Private(_) => return Ok(place.store(value)),
            Place::Host(_) if !self.memory.reorders => return Ok(place.store(value)),
            Place::Public(bytes) => bytes.replace(
                self.write(lane, address, bytes.len(), bytes.load(), |_| value)
                    .1,
            ),
            Place::Host(bytes) => {
                self.check_host_reader(lane, HostWord(address, bytes))?;
                self.store_host(lane, HostWord(address, bytes), value);
                true
            }
        };
        self.check_race(lane, address, first_bytes(place.bytes().len()), changed)?;
        Ok(changed)
    }

    fn store_host(&mut self, lane: usize, word: HostWord, value: u64) {
        let ((author, view), scope) = (self.next_event(lane), self.access.order.scope);
        let is_slow = self.is_slow() && scope.is_none();
        let mut writer = Observer::new(&mut self.memory.causality, author, view, STALE_BUDGET);
        if is_slow && self.memory.bus.may_be_overtaken(word, &mut writer) {
            return;
        }
        self.memory.bus.store(word, value, author, scope.is_some());
        if let Some(scope) = scope {
            let (cell, earlier) = (Word::at(word.0, word.1.len()), self.memory.host_message);
            self.memory.host_message = self.start_strong_write(lane, cell, earlier, scope);
            if self.lag == 0 {
                self.memory.bus.send_at(word.0, author.time);
            }
        }
    }

    /// A read-modify-write. Returns the value that it read, and whether memory changed.
    #[inline(always)]
    pub fn update(
        &mut self,
        lane: usize,
        address: u64,
        bytes: Bytes,
        update: impl Fn(u128) -> u128,
    ) -> Checked<(u128, bool)> {
        let (size, mut read) = (bytes.len(), 0);
        let (_, changed) = bytes.update(|newest| {
            if size <= 8 {
                let narrow = |old: u64| update(old.into()) as u64;
                let (old, new) = self.write(lane, address, size, newest as u64, narrow);
                read = old.into();
                return new.into();
            }
            // An indivisible write is always the last.
            let new = update(newest);
            self.write(lane, address, 8, newest as u64, |_| new as u64);
            self.write(lane, address + 8, 8, (newest >> 64) as u64, |_| {
                (new >> 64) as u64
            });
            read = newest;
            new
        });
        for half in (address..address + size).step_by(8) {
            self.check_race(lane, half, first_bytes(size.min(8)), true)?;
        }
        Ok((read, changed))
    }

    /// A store or a read-modify-write of device memory that holds `newest`. Returns the value that
    /// `update` was given, and the one that memory is to hold.
    #[inline(always)]
    fn write(
        &mut self,
        lane: usize,
        address: u64,
        bytes: u64,
        newest: u64,
        update: impl FnOnce(u64) -> u64,
    ) -> (u64, u64) {
        let Some(word) = self.word(address, bytes) else {
            return (newest, update(newest));
        };
        if self.is_outside(address) {
            self.pass_outside(lane, word);
            return (newest, update(newest));
        }
        let ((event, view), is_slow) = (self.next_event(lane), self.is_slow());
        let mut writer = Observer::new(&mut self.memory.causality, event, view, STALE_BUDGET);
        let position = (self.memory.history).place(word, newest, is_slow, &mut writer);
        let strength = self.access.order.scope.map(|scope| {
            let is_update = self.access.kind == AccessKind::Atomic;
            let mut read = Message::default();
            if is_update {
                read = (self.memory.history).message_at(word, position, &mut self.memory.causality);
                if !self.access.order.is_reduction {
                    let offers = Offers::new(read, View::default(), event, scope);
                    self.end_strong_read(lane, word, offers, scope);
                }
            }
            Strength {
                message: self.start_strong_write(lane, word, read, scope),
                scope,
                is_update,
            }
        });
        let (value, causality) = (update(position.value), &mut self.memory.causality);
        let is_last =
            (self.memory.history).write(word, position, value, strength, event, causality);
        (position.value, if is_last { value } else { newest })
    }
}

/// A bit for each of the first `count` bytes.
#[inline(always)]
fn first_bytes(count: u64) -> u8 {
    u8::MAX >> (8 - count)
}
