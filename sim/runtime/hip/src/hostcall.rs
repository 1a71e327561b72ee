//! The hostcall buffer, through which AMD's device library asks the host to print and to allocate.
//!
//! It is pinned memory: a head, a header for each packet, and a payload for each. A wave pops a packet
//! from the free stack, fills in eight words for each lane, pushes it on the ready stack, and waits for
//! its flag to clear. Both stacks are changed with atomics, which is why the bus must have those.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{ptr, slice, thread};

use gpuc_runtime::context::Context;
use gpuc_runtime::handles::Handle;
use gpuc_runtime::memory::{self, Kind};
use gpuc_runtime::report::{self, Verdict};
use gpuc_runtime::settings::Settings;
use gpuc_runtime::{Result, lock};

use crate::heap::DeviceHeap;
use crate::printf::Messages;

/// The words of the head.
const HEADERS: usize = 0;
const PAYLOADS: usize = 1;
const DOORBELL: usize = 2;
const FREE_STACK: usize = 3;
const READY_STACK: usize = 4;
const INDEX_MASK: usize = 5;
/// The doorbell is an HSA signal of eight words. With no event in it, ringing it is only an addition.
const SIGNAL: usize = 8;
const HEAD_WORDS: usize = 16;
/// The words of a header. The last has the service in its lower half, and the flag in its upper.
const NEXT: usize = 0;
const LANES: usize = 1;
const CONTROL: usize = 2;
const HEADER_WORDS: usize = 3;
const IS_READY: u64 = 1 << 32;
const LANE_WORDS: usize = 8;
const PAYLOAD_WORDS: usize = 64 * LANE_WORDS;

const PRINTF: u32 = 2;
const DEVICE_MEMORY: u32 = 3;

/// A `printf` takes several round trips, so the listener naps only after this many polls in vain.
const EAGER_POLLS: u32 = 200;
const NAP: Duration = Duration::from_micros(200);

/// One device's buffer, and the state of its services.
pub struct Hostcalls {
    words: &'static [AtomicU64],
    packets: usize,
    messages: Mutex<Messages>,
    heap: Mutex<DeviceHeap>,
}

impl Hostcalls {
    /// They outlast a reset, as the modules do that hold their addresses.
    pub fn of(context: &Context) -> Result<Arc<Self>> {
        static ALL: Mutex<BTreeMap<Handle, Arc<Hostcalls>>> = Mutex::new(BTreeMap::new());
        let mut all = lock(&ALL);
        if let Some(found) = all.get(&context.id) {
            return Ok(found.clone());
        }
        let new = Arc::new(Self::new(context)?);
        all.insert(context.id, new.clone());
        Ok(new)
    }

    fn new(context: &Context) -> Result<Self> {
        // A wave holds one packet at most. The spare ones stand in for those that a fault has lost.
        let config = &Settings::get().config;
        let waves = config.threads_per_multiprocessor / 32 + config.blocks_per_multiprocessor;
        let packets = ((2 * config.multiprocessors * waves) as usize).next_power_of_two();
        let payloads = HEAD_WORDS + packets * HEADER_WORDS;
        let count = payloads + packets * PAYLOAD_WORDS;
        let start = context.memory.allocate(8 * count as u64, Kind::Pinned, 0)?;
        memory::keep_for_ever(start);
        // SAFETY: the memory is aligned, is never freed, and is only used atomically on the host.
        let words: &[AtomicU64] =
            unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(start as usize), count) };
        words[..payloads].iter().for_each(|it| it.store(0, Relaxed));
        for (word, place) in [
            (HEADERS, HEAD_WORDS),
            (PAYLOADS, payloads),
            (DOORBELL, SIGNAL),
        ] {
            words[word].store(start + 8 * place as u64, Relaxed);
        }
        // A pointer to a packet is its index with a tag above it, so that none is null.
        let pointer = |index: usize| (packets + index) as u64;
        for index in 1..packets {
            words[HEAD_WORDS + index * HEADER_WORDS + NEXT].store(pointer(index - 1), Relaxed);
        }
        words[FREE_STACK].store(pointer(packets - 1), Relaxed);
        words[INDEX_MASK].store(packets as u64 - 1, Relaxed);
        Ok(Self {
            words,
            packets,
            messages: Mutex::default(),
            heap: DeviceHeap::new(context)?.into(),
        })
    }

    /// The hidden arguments that lead a kernel here.
    pub fn arguments(&self) -> Vec<(&'static str, u64)> {
        vec![
            ("hidden_hostcall_buffer", self.words.as_ptr().addr() as u64),
            ("hidden_heap_v1", lock(&self.heap).state),
        ]
    }

    pub fn listen(&self, has_ended: &AtomicBool) {
        let mut polls = 0;
        while !has_ended.load(Relaxed) {
            let mut next = self.words[READY_STACK].swap(0, Acquire);
            polls = if next == 0 {
                EAGER_POLLS.min(polls + 1)
            } else {
                0
            };
            while next != 0 {
                next = self.answer(next as usize % self.packets);
            }
            match polls {
                EAGER_POLLS => thread::sleep(NAP),
                _ => thread::yield_now(),
            }
        }
    }

    /// Returns the pointer to the packet that is below this one on the stack.
    fn answer(&self, index: usize) -> u64 {
        let (headers, payloads) = self.words[HEAD_WORDS..].split_at(self.packets * HEADER_WORDS);
        let header = &headers[index * HEADER_WORDS..];
        let [next, lanes, control] = [NEXT, LANES, CONTROL].map(|it| header[it].load(Relaxed));
        let slots = payloads[index * PAYLOAD_WORDS..][..PAYLOAD_WORDS]
            .as_chunks::<LANE_WORDS>()
            .0;
        for (_, slot) in slots.iter().enumerate().filter(|it| lanes >> it.0 & 1 != 0) {
            let request = slot.each_ref().map(|it| it.load(Relaxed));
            slot[0].store(self.serve(control as u32, request), Relaxed);
        }
        header[CONTROL].store(control & !IS_READY, Release);
        next
    }

    fn serve(&self, service: u32, request: [u64; LANE_WORDS]) -> u64 {
        match service {
            PRINTF => lock(&self.messages).take(request),
            DEVICE_MEMORY => lock(&self.heap)
                .request(request[0], request[1])
                .unwrap_or_else(|| {
                    let why = format!(
                        "free was given {:#x}, where no live block of malloc's starts",
                        request[0]
                    );
                    report::fail(Verdict::Fault, &why);
                    0
                }),
            _ => {
                report::refuse(format_args!(
                    "a kernel asks for hostcall service {service}, and the simulator has only printf and malloc"
                ));
                0
            }
        }
    }
}
