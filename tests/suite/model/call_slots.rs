//! What the host makes of call slots whose words come late, never, or from stray stores.

use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use gpuc_host::call_slots::{self, SlotReader};
use gpuc_host::ring::{BadRecord, Words};
use gpuc_host::{Failure, Kernel, Layout, Mailbox, Settings, ThreadId};
use gpuc_proto::call::{
    Answer, Header, MAX_BUFFER_BYTES, PENDING, Request, doorbell_word, head_word, header_word,
    row_word,
};
use gpuc_proto::ring::REPLY_SLOTS;
use gpuc_proto::system::AREA_BYTES;

use super::host_calls::call;
use super::served::Served;

const SLOT: u32 = 200;
/// Lanes, their requests and their words.
type Lanes<'a> = &'a [(u32, Request, &'a [u64])];
const LANES: Lanes = &[
    (3, Request { id: 7, bytes: 20 }, &[!0, 0, 1 << 63]),
    (63, Request { id: !0, bytes: 0 }, &[0]),
];

fn mailbox() -> Arc<Mailbox> {
    Arc::new(Mailbox::create(Layout::new(4 << 10).unwrap()).unwrap())
}

fn head(lane: u32) -> usize {
    Layout::reply(header_word(SLOT) + head_word(lane))
}

/// The device's stores for a call, as places and values. The doorbell's is the last.
fn stores(ticket: u64, lanes: Lanes) -> Vec<(usize, u64)> {
    let header = Header {
        ticket,
        block_x: !0,
        block_y: 5,
        block_z: !0,
        leader: 64 + lanes[0].0,
        threads_x: 10,
        threads_y: 4,
    };
    let mut stores = Vec::from_iter((Layout::reply(header_word(SLOT))..).zip(header.to_words()));
    for &(lane, request, words) in lanes {
        let mut top_bits = 0;
        for (row, word) in (0..).zip(words) {
            stores.push((head(lane) + row_word(row) as usize, word | PENDING));
            top_bits |= (word >> 63) << row;
        }
        stores.push((head(lane), request.to_head(top_bits as u32)));
    }
    let mask = lanes.iter().map(|(lane, ..)| 1 << lane).sum();
    stores.push((Layout::reply(doorbell_word(SLOT)), mask));
    stores
}

fn apply(mailbox: &Arc<Mailbox>, stores: &[(usize, u64)]) {
    for &(place, value) in stores {
        mailbox.store(place, value, Relaxed);
    }
}

#[test]
fn a_request_is_taken_once_when_its_last_word_has_come_whichever_that_is() {
    // One slot for all, so that each call also finds what the one before has left.
    let (mailbox, mut reader) = (mailbox(), SlotReader::default());
    for last in 0..stores(0, LANES).len() {
        let mut early = stores(0, LANES);
        let late = early.remove(last);
        apply(&mailbox, &early);
        assert_eq!(reader.take(&mailbox, SLOT, 0), Ok(false), "word {last}");
        apply(&mailbox, &[late]);
        assert_eq!(call_slots::next_rung(&mailbox, 0), Some(SLOT));
        assert_eq!(reader.take(&mailbox, SLOT, 0), Ok(true), "word {last}");
        assert_eq!(call_slots::next_rung(&mailbox, 0), None);

        let threads = [[7, 2, 1], [7, 0, 3]].map(|thread| ThreadId {
            block: [!0, 5, 0xffff],
            thread,
        });
        assert!(reader.callers().map(|caller| caller.thread).eq(threads));
        for (caller, &(lane, request, words)) in reader.callers().zip(LANES) {
            assert_eq!((caller.lane, caller.request), (lane, request));
            assert_eq!(&caller.words[..words.len()], words);
            call_slots::answer(&mailbox, SLOT, lane, words, -1, true);
            let answer = Answer::from_word(mailbox.load(head(lane), Acquire));
            let word = |row| mailbox.load(head(lane) + row_word(row) as usize, Relaxed);
            let whole = (0..request.rows()).map(|row| answer.whole(word(row), row));
            assert!(answer.served && answer.result == -1 && whole.eq(words.iter().copied()));
        }
        assert_eq!(reader.take(&mailbox, SLOT, 0), Ok(false));
    }
}

#[test]
fn each_doorbell_is_heard() {
    let mailbox = mailbox();
    for slot in (0..REPLY_SLOTS).rev() {
        mailbox.store(
            Layout::reply(doorbell_word(slot)),
            1 << (slot % 64),
            Relaxed,
        );
        let next = |from| call_slots::next_rung(&mailbox, from);
        assert_eq!([next(0), next(slot)], [Some(slot); 2]);
        assert_eq!(next(slot + 1), Some(slot + 1).filter(|&n| n < REPLY_SLOTS));
    }
}

#[test]
fn an_impossible_request_is_an_error_and_is_dropped() {
    let area = u64::from(SLOT * AREA_BYTES);
    let last = area + u64::from(AREA_BYTES) - 65;
    let outside = Err(BadRecord::Unknown("staging area"));
    for (ticket, bytes, offset, outcome) in [
        (0, 65, last, Ok(true)),
        (0, 65, last + 1, outside),
        (0, 65, area - 1, outside),
        (0, 65, !0, outside),
        (0, MAX_BUFFER_BYTES, area, Ok(true)),
        (
            0,
            MAX_BUFFER_BYTES + 1,
            area,
            Err(BadRecord::Unknown("buffer size")),
        ),
        (1 << 60, 8, 0, Err(BadRecord::Header)),
    ] {
        let mailbox = mailbox();
        apply(
            &mailbox,
            &stores(ticket, &[(0, Request { id: 1, bytes }, &[offset])]),
        );
        assert_eq!(SlotReader::default().take(&mailbox, SLOT, 0), outcome);
        assert_eq!(call_slots::next_rung(&mailbox, 0), None);
    }
}

#[test]
fn random_damage_to_a_slot_never_stops_the_server() {
    let mut random = fastrand::Rng::with_seed(3);
    let settings = Settings::default();
    for id in [7, !0] {
        (settings.handlers).register_immediate(id, |call| {
            call.lanes().for_each(|lane| lane.buffer.fill(0xff));
        });
    }
    let served = Served::new(4 << 10, settings);
    let mut taken = 0;
    for _ in 0..500 {
        let mut stores = stores(0, LANES);
        for _ in 0..2 {
            let damaged = random.usize(..stores.len());
            stores[damaged].1 ^= 1 << random.u32(..64);
        }
        apply(&served.mailbox, &stores);
        taken = served.drain(Kernel::Dead).host_waits;
    }
    assert!((100..500).contains(&taken), "{taken}");
}

/// A server whose handler 7 gives 70, and reports how many lanes it has had.
fn reporting() -> (Served, mpsc::Receiver<usize>) {
    let (settings, (report, reports)) = (Settings::default(), mpsc::channel());
    settings.handlers.register_immediate(7, move |call| {
        call.lanes().for_each(|lane| *lane.result = 70);
        report.send(call.lanes().len()).unwrap();
    });
    (Served::new(4 << 10, settings), reports)
}

#[test]
fn half_a_request_holds_up_no_other_and_is_damage_only_if_its_kernel_has_finished() {
    for (kernel, is_damage) in [(Kernel::Dead, false), (Kernel::Finished, true)] {
        let (served, reports) = reporting();
        apply(&served.mailbox, &stores(0, LANES)[1..]);
        served.launch(64, 2, 2, |device, _| {
            assert_eq!(call(device, 7, &mut []), 70)
        });
        assert!(served.drain(Kernel::Running).failure.is_none());
        let failure = served.drain(kernel).failure;
        assert_eq!(failure.is_some(), is_damage);
        assert!(matches!(
            failure,
            None | Some(Failure::Record(BadRecord::Stray))
        ));
        assert!(reports.try_iter().eq([64, 64]));
    }
}

#[test]
fn a_request_behind_an_unfinished_record_is_served_only_once_the_kernel_is_dead() {
    let (served, reports) = reporting();
    apply(&served.mailbox, &stores(1, LANES));
    served.drain(Kernel::Running);
    assert!(reports.recv_timeout(Duration::from_millis(20)).is_err());
    assert!(served.drain(Kernel::Dead).failure.is_none());
    assert!(reports.try_iter().eq([1]));
}
