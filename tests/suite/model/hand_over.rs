//! `loom` checks the hand-over of slots and of call slots, with the real client and the real reader.
//!
//! Each lane and the host is a thread. Stamps and counters are atomics, and the slots are plain
//! cells, so `loom` reports any access to a slot that the protocol has not ordered.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::Ordering;

use gpuc::arch::model::{Hardware, Place, Word, with_hardware};
use gpuc::arch::{HostWord, fence_system};
use gpuc::rpc::{Client, host_call};
use gpuc::stdio::stream;
use gpuc_host::Layout;
use gpuc_host::call_slots::{self, SlotReader};
use gpuc_host::ring::{Reader, Words};
use gpuc_proto::call::{Header, doorbell_word, head_word, header_word, row_word};
use gpuc_proto::message::STDOUT;
use gpuc_proto::ring::Counters;
use loom::sync::atomic::{AtomicU64, fence};
use loom::sync::{Condvar, Mutex};

/// Addresses are made up: every access goes through [`Memory`].
const MAILBOX: usize = 1 << 20;
const COUNTERS: usize = 1 << 10;

loom::thread_local!(static LANE: Cell<u32> = Cell::new(0));

struct Meetings {
    /// Over all rounds.
    arrivals: u32,
    /// Of the last two rounds, since one lane can be a round ahead.
    values: [[u32; 64]; 2],
}

struct Memory {
    layout: Layout,
    atomics: HashMap<usize, AtomicU64>,
    slots: Vec<loom::cell::Cell<u64>>,
    /// The lanes of the one warp, or just one bit if each sender is a warp of its own.
    warp: u64,
    meetings: Mutex<Meetings>,
    arrived: Condvar,
    fences: bool,
}

impl Memory {
    fn new(warp: u64, fences: bool) -> Self {
        let layout = Layout::new(4 << 10).unwrap();
        let stamps = (0..layout.slot_count()).map(|ticket| layout.stamp(ticket));
        let host_words = stamps
            .chain([Layout::READ_POSITION])
            .map(|word| MAILBOX + 8 * word);
        let counters = [0, std::mem::offset_of!(Counters, known_read_position)]
            .map(|offset| COUNTERS + offset);
        Self {
            layout,
            atomics: host_words
                .chain(counters)
                .map(|address| (address, AtomicU64::new(0)))
                .collect(),
            slots: (0..1024).map(|_| loom::cell::Cell::new(0)).collect(),
            warp,
            meetings: Mutex::new(Meetings {
                arrivals: 0,
                values: [[0; 64]; 2],
            }),
            arrived: Condvar::new(),
            fences,
        }
    }

    /// With the words of the first call slot that lane 0 uses.
    fn with_call_slot(mut self) -> Self {
        let own = (0..Header::WORDS as u32).chain([head_word(0), head_word(0) + row_word(0)]);
        let words = own.map(|n| header_word(0) + n).chain([doorbell_word(0)]);
        let lock = COUNTERS + std::mem::offset_of!(Counters, reply_locks);
        let addresses = words
            .map(|word| MAILBOX + 8 * Layout::reply(word))
            .chain([lock]);
        (self.atomics).extend(addresses.map(|address| (address, AtomicU64::new(0))));
        self
    }

    fn slot(&self, address: usize) -> &loom::cell::Cell<u64> {
        &self.slots[(address - MAILBOX) / 8 - self.layout.run(0)]
    }

    fn read(&self, address: usize, ordering: Ordering) -> u64 {
        match self.atomics.get(&address) {
            Some(atomic) => atomic.load(ordering),
            None => self.slot(address).get(),
        }
    }

    fn write(&self, address: usize, value: u64, ordering: Ordering) {
        match self.atomics.get(&address) {
            Some(atomic) => atomic.store(value, ordering),
            None => self.slot(address).set(value),
        }
    }
}

fn address(word: Word) -> usize {
    match word {
        Word::Narrow(word) => word.addr(),
        Word::Wide(word) => word.addr(),
    }
}

impl Hardware for Memory {
    fn place(&self) -> Place {
        let thread = LANE.with(Cell::get);
        Place {
            lanes: 64,
            thread,
            threads: 64,
            block: 0,
            blocks: 1,
        }
    }

    fn active_mask(&self, _: &'static std::panic::Location<'static>) -> u64 {
        self.warp
    }

    fn exchange(&self, mask: u64, value: u32) -> [u32; 64] {
        let lanes = mask.count_ones();
        if lanes == 1 {
            return [value; 64];
        }
        let mut state = self.meetings.lock().unwrap();
        let round = state.arrivals / lanes;
        state.arrivals += 1;
        state.values[round as usize % 2][self.place().thread as usize] = value;
        self.arrived.notify_all();
        while state.arrivals / lanes == round {
            state = self.arrived.wait(state).unwrap();
        }
        state.values[round as usize % 2]
    }

    fn sleep(&self) {
        loom::thread::yield_now();
    }

    fn fence(&self) {
        if self.fences {
            fence(Ordering::AcqRel);
        }
    }

    unsafe fn load(&self, word: Word, ordering: Ordering) -> u64 {
        self.read(address(word), ordering)
    }

    unsafe fn store(&self, word: Word, value: u64) {
        self.write(address(word), value, Ordering::Relaxed);
    }

    unsafe fn update(&self, word: Word, new: &dyn Fn(u64) -> u64) -> u64 {
        let update = |old| Some(new(old));
        self.atomics[&address(word)]
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, update)
            .unwrap()
    }
}

struct HostView(Rc<Memory>);

impl Words for HostView {
    fn load(&self, index: usize, ordering: Ordering) -> u64 {
        self.0.read(MAILBOX + 8 * index, ordering)
    }

    fn store(&self, index: usize, value: u64, ordering: Ordering) {
        self.0.write(MAILBOX + 8 * index, value, ordering);
    }
}

/// Each sender is a lane number and the lengths of the texts that it posts.
fn check(warp: u64, fences: bool, senders: &'static [(u32, &'static [usize])]) {
    let mut model = loom::model::Builder::new();
    // Lanes that meet switch threads at each meeting anyway, which multiplies the schedules.
    model.preemption_bound = Some(if warp == 1 { 2 } else { 1 });
    model.max_branches = 20_000;
    model.check(move || {
        let memory = Rc::new(Memory::new(warp, fences));
        let descriptor = memory.layout.descriptor(MAILBOX as u64, COUNTERS as u64);
        with_hardware(memory.clone(), || {
            let send = |(letter, &(lane, lengths)): (u8, &(u32, &'static [usize]))| {
                loom::thread::Builder::new()
                    .stack_size(1 << 16)
                    .spawn(move || {
                        LANE.with(|own| own.set(lane));
                        for &length in lengths {
                            // SAFETY: `Memory` stands behind every address of the mailbox.
                            stream::write(
                                unsafe { Client::new(&descriptor) },
                                STDOUT,
                                &vec![letter; length],
                                false,
                            );
                        }
                    })
            };
            let threads: Vec<_> = (0..).zip(senders).map(send).collect();

            let mut reader = Reader::new(HostView(memory.clone()), memory.layout);
            let mut expected: Vec<_> = senders.iter().map(|(_, lengths)| lengths.iter()).collect();
            while expected.iter().any(|lengths| lengths.len() != 0) {
                let Some(record) = reader.poll().unwrap() else {
                    loom::thread::yield_now();
                    continue;
                };
                for mut message in record.messages() {
                    let text = message.body.bytes();
                    assert_eq!(
                        text,
                        vec![text[0]; *expected[usize::from(text[0])].next().unwrap()]
                    );
                }
            }
            threads
                .into_iter()
                .for_each(|thread| thread.unwrap().join().unwrap());
        });
    });
}

#[test]
fn two_warps_reuse_each_others_slots() {
    // Each record takes 16 of the 32 slots.
    check(1, true, &[(0, &[2000, 1999]), (0, &[1998])]);
}

#[test]
fn a_record_longer_than_the_ring_streams_through_it() {
    check(1, true, &[(0, &[5000])]);
}

#[test]
fn the_leader_publishes_the_other_lanes_stores() {
    check(0b1010, true, &[(1, &[3]), (3, &[20])]);
}

#[test]
#[should_panic(expected = "Causality violation")]
fn the_model_notices_a_missing_fence() {
    check(1, false, &[(0, &[8])]);
}

/// A lane makes answered calls through one slot. Before each it writes to host memory and fences,
/// and afterwards it reads what the handler has written there.
///
/// There is one caller, because `loom` lets two threads that poll take turns for ever.
fn check_calls(fences: bool, calls: u32) {
    let mut model = loom::model::Builder::new();
    (model.preemption_bound, model.max_branches) = (Some(1), 20_000);
    model.check(move || {
        let memory = Rc::new(Memory::new(1, fences).with_call_slot());
        let descriptor = memory.layout.descriptor(MAILBOX as u64, COUNTERS as u64);
        let call = move |id: u32| {
            // SAFETY: `Memory` has the stamps, which nothing else uses here.
            let mapped = unsafe { HostWord::at(descriptor.stamps) }.offset(id);
            let mut word = u64::from(id);
            mapped.store(10);
            fence_system();
            // SAFETY: `Memory` stands behind every address of the mailbox, and the buffer is the word.
            let result = unsafe {
                let buffer = std::slice::from_raw_parts_mut((&raw mut word).cast(), 8);
                host_call::call(Client::new(&descriptor), 0, id, buffer)
            };
            assert_eq!(word, !u64::from(id));
            assert_eq!(result, 10, "the handler has missed the kernel's write");
            assert_eq!(mapped.load(), 11);
        };
        with_hardware(memory.clone(), || {
            let thread = loom::thread::Builder::new().stack_size(1 << 16);
            let thread = thread.spawn(move || (0..calls).for_each(call));

            let (host, mut reader) = (HostView(memory.clone()), Box::<SlotReader>::default());
            for id in 0..calls {
                while !reader.take(&host, 0, 0).unwrap() {
                    loom::thread::yield_now();
                }
                let caller = reader.callers().next().unwrap();
                assert_eq!(caller.request.id, id);
                let mapped = memory.layout.stamp(id.into());
                let seen = host.load(mapped, Ordering::Relaxed) as i32;
                host.store(mapped, 11, Ordering::Relaxed);
                call_slots::answer(&host, 0, 0, &[!caller.words[0]], seen, true);
            }
            thread.unwrap().join().unwrap();
        });
    });
}

#[test]
fn a_call_slot_carries_one_call_after_another() {
    check_calls(true, 2);
}

#[test]
#[should_panic(expected = "the handler has missed")]
fn a_call_orders_no_earlier_write_without_the_callers_fence() {
    check_calls(false, 1);
}
