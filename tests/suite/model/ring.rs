//! What the host makes of a ring that a dead or faulty kernel has left.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use gpuc::rpc::Client;
use gpuc::stdio::stream;
use gpuc_host::ring::{BadRecord, Reader, Words};
use gpuc_host::{Layout, Mailbox};
use gpuc_proto::message::STDOUT;
use gpuc_proto::ring::Counters;

/// A ring with these texts posted. Up to 80 bytes take one slot.
fn posted(texts: &[&[u8]]) -> Arc<Mailbox> {
    let mailbox = Arc::new(Mailbox::create(Layout::new(8 << 10).unwrap()).unwrap());
    let mut counters = vec![0u64; size_of::<Counters>() / 8];
    let descriptor = mailbox
        .layout()
        .descriptor(mailbox.start() as u64, counters.as_mut_ptr() as u64);
    for text in texts {
        // SAFETY: the mailbox and the counters outlive the call.
        stream::write(unsafe { Client::new(&descriptor) }, STDOUT, text, false);
    }
    mailbox
}

/// What a drain after a dead kernel delivers, and the errors that it meets.
fn drain(mailbox: &Arc<Mailbox>) -> (Vec<Vec<u8>>, Vec<BadRecord>) {
    let mut reader = Reader::new(Arc::clone(mailbox), mailbox.layout());
    let (mut texts, mut errors) = (Vec::new(), Vec::new());
    loop {
        match reader.poll() {
            Ok(Some(record)) => {
                texts.extend(
                    record
                        .messages()
                        .map(|mut message| message.body.bytes().to_vec()),
                );
                continue;
            }
            Ok(None) => {}
            Err(error) => errors.push(error),
        }
        if !reader.skip_hole() {
            return (texts, errors);
        }
    }
}

#[test]
fn records_behind_a_hole_are_delivered() {
    let mailbox = posted(&[b"one", b"unpublished", b"three"]);
    mailbox.store(mailbox.layout().stamp(1), 0, Relaxed);
    assert_eq!(
        drain(&mailbox),
        (vec![b"one".to_vec(), b"three".to_vec()], vec![])
    );
}

#[test]
fn a_damaged_record_is_an_error_that_costs_only_itself() {
    for (word, value, error) in [
        (0, 0, BadRecord::Header),
        (3, 1 << 20, BadRecord::Header),
        (4, !0, BadRecord::Length),
    ] {
        let mailbox = posted(&[b"damaged", b"whole"]);
        mailbox.store(mailbox.layout().run(0) + word, value, Relaxed);
        assert_eq!(drain(&mailbox), (vec![b"whole".to_vec()], vec![error]));
    }
}

#[test]
fn random_damage_never_spoils_an_earlier_record() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..2000 {
        let mailbox = posted(&[b"first", &[b'x'; 300], b"third", b"fourth"]);
        let layout = mailbox.layout();
        for _ in 0..3 {
            let word = random.usize(layout.run(1)..layout.run(6));
            mailbox.store(
                word,
                mailbox.load(word, Relaxed) ^ 1 << random.u32(..64),
                Relaxed,
            );
        }
        assert_eq!(drain(&mailbox).0[0], b"first");
    }
}
