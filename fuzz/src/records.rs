//! The ring, as a kernel that scribbles over it leaves it, and every way to read a message.
//!
//! The input is a byte for each slot's stamp, and then the slots. No message is served, as that
//! could open files and run commands. The same bytes are also a call slot.

use std::sync::atomic::Ordering;

use gpuc_host::Layout;
use gpuc_host::call_slots::{self, SlotReader};
use gpuc_host::ring::{Reader, Record, Words};
use gpuc_proto::call::{MAX_BUFFER_BYTES, doorbell_word, header_word};
use gpuc_proto::ring::{MIN_RING_BYTES, REPLY_SLOTS, Stamp};
use gpuc_proto::system::STAGING_BYTES;

struct Ring<'a> {
    layout: Layout,
    stamps: &'a [u8],
    slots: &'a [u8],
}

impl Words for Ring<'_> {
    fn load(&self, index: usize, _: Ordering) -> u64 {
        assert!(index < self.layout.bytes() / 8);
        if let Some(word) = index.checked_sub(self.layout.run(0)) {
            let byte = |at| self.slots.get(8 * word + at).copied().unwrap_or(0);
            return u64::from_le_bytes(std::array::from_fn(byte));
        }
        let slot = index - self.layout.stamp(0);
        let [is_first, waited, is_second_lap, is_missing] =
            [1, 2, 4, 8].map(|bit| self.stamps[slot] & bit != 0);
        let ticket = slot as u64 + u64::from(is_second_lap) * self.layout.slot_count();
        Stamp::new(ticket, is_first, waited).0 * u64::from(!is_missing)
    }

    fn store(&self, index: usize, _: u64, _: Ordering) {
        assert_eq!(index, Layout::READ_POSITION);
    }
}

/// The last call slot. Its doorbell and then its words repeat the input for as long as they need.
struct CallSlot<'a>(&'a [u8]);

impl CallSlot<'_> {
    const INDEX: u32 = REPLY_SLOTS - 1;

    /// Where a word is in the input. No other slot's may be touched.
    fn place(index: usize) -> usize {
        let [start, end] = [0, 1].map(|n| Layout::reply(header_word(Self::INDEX + n)));
        if index == Layout::reply(doorbell_word(Self::INDEX)) {
            return 0;
        }
        assert!((start..end).contains(&index));
        1 + index - start
    }
}

impl Words for CallSlot<'_> {
    fn load(&self, index: usize, _: Ordering) -> u64 {
        let byte = |at| self.0[(8 * Self::place(index) + at) % self.0.len()];
        u64::from_le_bytes(std::array::from_fn(byte))
    }

    fn store(&self, index: usize, _: u64, _: Ordering) {
        Self::place(index);
    }
}

fn serve_call(slot: &CallSlot) {
    let mut reader = SlotReader::default();
    if reader.take(slot, CallSlot::INDEX, 1 << 62) != Ok(true) {
        return;
    }
    for caller in reader.callers() {
        let (request, words) = (caller.request, caller.words);
        assert!(!caller.thread.to_string().is_empty() && request.bytes <= MAX_BUFFER_BYTES);
        assert!(
            !request.is_staged() || words[0] + u64::from(request.bytes) <= STAGING_BYTES as u64
        );
        let rows = &words[..request.rows() as usize];
        call_slots::answer(slot, CallSlot::INDEX, caller.lane, rows, 0, true);
    }
}

fn read_messages(record: &Record) {
    let ways = record.shared_text().unwrap_or_default();
    for message in record.messages() {
        assert!(!message.sender().to_string().is_empty());
        let (mut body, mut read) = (message.body, 0);
        for way in ways.iter().take(16) {
            read += match way % 4 {
                0 => usize::from(body.word() != 0),
                1 => body.text().map_or(0, <[u8]>::len),
                2 => body.wide_text().map_or(0, Iterator::count),
                _ => body.bytes().len(),
            };
        }
        assert!(read <= 8 * message.head.words() as usize);
    }
}

pub fn check(input: &[u8]) {
    let layout = Layout::new(MIN_RING_BYTES).expect("it is the least size");
    let Some((stamps, slots)) = input.split_at_checked(layout.slot_count() as usize) else {
        return;
    };
    serve_call(&CallSlot(input));
    let ring = Ring {
        layout,
        stamps,
        slots,
    };
    let mut reader = Reader::new(ring, layout);
    while let Ok(record) = reader.poll() {
        if let Some(record) = record {
            read_messages(record);
        } else if !reader.skip_hole() {
            break;
        }
    }
}
