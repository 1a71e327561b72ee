//! The output is the same with no formatting thread, with one, and with more than there are cores.

mod sender;

use std::io;
use std::sync::{Mutex, mpsc};
use std::thread::sleep;

use fastrand::Rng;
use gpuc_proto::message::{Head, Opcode, STDERR, STDOUT, STORES_NO_COUNTS};
use gpuc_proto::ring::SLOT_BYTES;
use gpuc_proto::thread_state::Report;

use super::*;
use crate::record::text_words;
use crate::{PrintSettings, Settings, Target, ThreadId, Unsupported};
use sender::{Sender, message};

const THREAD_COUNTS: [usize; 3] = [0, 1, 32];

type Segment = (Stream, Vec<u8>);

/// The text of both streams, in segments that are as long as they can be.
#[derive(Clone, Default)]
struct Transcript(Arc<Mutex<Vec<Segment>>>);

impl Transcript {
    fn add(&self, stream: Stream, bytes: impl AsRef<[u8]>) {
        let (mut segments, bytes) = (self.0.lock().unwrap(), bytes.as_ref());
        match segments.last_mut() {
            Some((last, text)) if *last == stream => text.extend(bytes),
            _ if bytes.is_empty() => {}
            _ => segments.push((stream, bytes.to_vec())),
        }
    }

    fn target(&self) -> Target {
        let transcript = self.clone();
        Target::callback(move |stream, bytes| transcript.add(stream, bytes))
    }

    /// Compares the two, and empties both.
    #[track_caller]
    fn assert_is(&self, expected: &Self) {
        let [ours, expected] =
            [self, expected].map(|it| std::mem::take(&mut *it.0.lock().unwrap()));
        let first = std::iter::zip(&ours, &expected).position(|(ours, theirs)| ours != theirs);
        assert_eq!((first, ours.len()), (None, expected.len()));
    }
}

fn thread(block: u32, thread: u32) -> ThreadId {
    ThreadId {
        block: [block, 0, 0],
        thread: [thread, 0, 0],
    }
}

/// Posts a record of some kind, and adds what it should print to `expected`.
fn post_any(sender: &mut Sender, rng: &mut Rng, block: u32, expected: &Transcript) {
    let kind = rng.u32(..400);
    // In the ring, each lane takes as much room as the longest.
    let lanes = [3, 1, 32, 64, rng.u32(1..64)][if kind == 1 { 0 } else { rng.usize(..5) }];
    let streams = [(STDOUT, Stream::Stdout), (STDERR, Stream::Stderr)];
    // More formats than a formatter keeps plans for.
    let label = format!("format {}:", rng.u32(..40));
    let format = format!("{label} %d %*u %.3f %s\n");
    let is_shared = kind % 4 != 3;
    let mut messages = Vec::new();
    for lane in 0..lanes {
        let (detail, stream) = streams[usize::from(rng.u32(..20) == 0)];
        let is_odd = lane == lanes / 2;
        // Text that takes many batches, and a record that is too large for a job.
        let width = if kind == 0 && is_odd { 300_000 } else { 4 };
        let length = if kind == 1 && is_odd { 150_000 } else { 20 };
        let word = "w".repeat(rng.usize(length / 2..length));
        messages.push(if kind == 2 && is_odd {
            // No text, but it prints.
            let warning = crate::thread_state::describe(Report::NoSeed);
            expected.add(
                Stream::Stderr,
                format!("gpuc: {}: {warning}\n", thread(block, lane)),
            );
            message(Opcode::ThreadState, Report::NoSeed as u32, &[])
        } else if kind == 3 && is_odd {
            message(Opcode::Flush, 0, &[1])
        } else if rng.u32(..10) == 0 {
            expected.add(stream, &word);
            let body = [vec![word.len() as u64], text_words(word.as_bytes())];
            message(Opcode::Write, detail, &body.concat())
        } else {
            let (value, padding) = (f64::from(block) / 8.0, " ".repeat(width - 1));
            let digit = lane % 10;
            expected.add(
                stream,
                format!("{label} {block} {padding}{digit} {value:.3} {word}\n"),
            );
            let mut body = vec![block.into(), width as u64, digit.into(), value.to_bits()];
            body.extend(text_words(word.as_bytes()));
            if !is_shared {
                body.splice(..0, text_words(format.as_bytes()));
            }
            message(Opcode::Printf, detail, &body)
        });
    }
    sender.post(block, is_shared.then_some(&format), &messages);
}

#[test]
fn mixed_records_come_out_in_order_and_before_each_flush_returns() {
    for (seed, threads) in (0..).zip(THREAD_COUNTS) {
        let (mut sender, mut rng) = (Sender::new(16 << 20), Rng::with_seed(seed));
        let (written, expected) = (Transcript::default(), Transcript::default());
        for block in 0..4000 {
            post_any(&mut sender, &mut rng, block, &expected);
            if block == 1000 {
                sender.start_server(written.target(), threads);
            }
            if block >= 1000 && block % 500 < 3 {
                assert_eq!(sender.flush(), 0);
                written.assert_is(&expected);
            }
        }
        assert!(sender.drain().failure.is_none());
        written.assert_is(&expected);
    }
}

#[test]
fn records_come_out_in_order_when_the_smallest_ring_cuts_them_into_runs() {
    let (mut sender, mut rng) = (Sender::new(4 << 10), Rng::with_seed(3));
    let (written, expected) = (Transcript::default(), Transcript::default());
    sender.start_server(written.target(), 32);
    for block in 0..150 {
        post_any(&mut sender, &mut rng, block, &expected);
    }
    assert!(sender.drain().failure.is_none());
    written.assert_is(&expected);
}

#[test]
fn a_record_of_megabytes_comes_out_whole_between_small_ones() {
    let (mut sender, mut rng) = (Sender::new(1 << 20), Rng::with_seed(4));
    let (written, expected) = (Transcript::default(), Transcript::default());
    sender.start_server(written.target(), 32);
    for length in [2, 300_000, 2] {
        let messages = [length, length + 1].map(|length| {
            let words = Vec::from_iter((0..length).map(|_| rng.u64(..)));
            expected.add(Stream::Stdout, bytemuck::cast_slice(&words));
            message(Opcode::Write, STDOUT, &[&[8 * length], &words[..]].concat())
        });
        sender.post(0, None, &messages);
    }
    assert!(sender.drain().failure.is_none());
    written.assert_is(&expected);
}

/// Posts full warps of `%*d%n`, where the `odd` threads have this width and these flags.
fn post_numbers(sender: &mut Sender, warps: u32, odd: &[ThreadId], (width, flags): (u64, u32)) {
    for block in 0..warps {
        let lane = |lane| match odd.contains(&thread(block, lane)) {
            true => message(Opcode::Printf, STDOUT | flags, &[width, 7, 0]),
            false => message(Opcode::Printf, STDOUT, &[9, 7, 0]),
        };
        sender.post(block, Some("%*d\n%n"), &Vec::from_iter((0..32).map(lane)));
    }
}

#[test]
fn a_failure_names_the_first_thread_and_costs_no_other_text() {
    let odd = [
        thread(130, 5),
        thread(130, 6),
        thread(160, 0),
        thread(250, 1),
    ];
    for threads in THREAD_COUNTS {
        for oddity @ (_, flags) in [(1 << 30, 0), (1, STORES_NO_COUNTS)] {
            let (mut sender, written) = (Sender::new(1 << 20), Transcript::default());
            post_numbers(&mut sender, 400, &odd, oddity);
            sender.start_server(written.target(), threads);
            match sender.drain().failure.unwrap() {
                Failure::Record(BadRecord::TooWide(it)) if flags == 0 => assert_eq!(it, odd[0]),
                Failure::Conversion(it, Unsupported::Count) if flags != 0 => assert_eq!(it, odd[0]),
                other => panic!("{other}"),
            }
            let length = written.0.lock().unwrap()[0].1.len();
            assert_eq!(length, 400 * 32 * 10 - odd.len() * 8);
        }
    }
}

#[test]
fn a_reader_that_has_stopped_stops_the_ring() {
    for threads in THREAD_COUNTS {
        let (mut sender, gate) = (Sender::new(8 << 20), Arc::new(Mutex::new(0)));
        let (written, closed) = (Arc::clone(&gate), gate.lock().unwrap());
        post_numbers(&mut sender, 6000, &[], (0, 0));
        let target = Target::callback(move |_, bytes| {
            assert!(bytes.ends_with(b"\n"), "a batch ends inside a line");
            *written.lock().unwrap() += bytes.len();
        });
        sender.start_server(target, threads);
        let mut position = 0;
        while position == 0 || position != sender.read_position() {
            position = sender.read_position();
            sleep(Duration::from_millis(50));
        }
        drop(closed);
        assert!(position * u64::from(SLOT_BYTES) < 4 << 20 && position < sender.ticket);
        assert!(sender.drain().failure.is_none());
        assert_eq!(*gate.lock().unwrap(), 6000 * 32 * 10);
    }
}

/// Another device's text can come only between two writes.
#[test]
fn one_calls_line_of_up_to_64_kib_is_written_in_one_piece() {
    let widths = [1, 65_535, 30_000, 65_535, 65_534, 9, 40_000, 40_000];
    for threads in THREAD_COUNTS {
        let (mut sender, lengths) = (Sender::new(1 << 20), Arc::new(Mutex::new(Vec::new())));
        let mut expected = Vec::new();
        // Enough for several jobs, with a few long lines in each.
        for (block, width) in (0..200).zip(widths.into_iter().cycle()) {
            let mut messages = vec![message(Opcode::Printf, STDOUT, &[3, 7]); 64];
            messages[1] = message(Opcode::Printf, STDOUT, &[width, 7]);
            sender.post(block, Some("%*d\n"), &messages);
            expected.extend(messages.iter().map(|it| it[1] as usize + 1));
        }
        let seen = Arc::clone(&lengths);
        let target = Target::callback(move |_, bytes| {
            let lines = bytes.split_inclusive(|&byte| byte == b'\n');
            seen.lock().unwrap().extend(lines.map(<[u8]>::len));
        });
        sender.start_server(target, threads);
        assert!(sender.drain().failure.is_none());
        assert!(*lengths.lock().unwrap() == expected);
    }
}

#[test]
fn a_failed_write_fails_each_later_flush_and_leaves_nobody_waiting() {
    struct Full;
    impl Destination for Full {
        fn write_all(&mut self, _: Stream, _: &[u8]) -> io::Result<()> {
            Err(io::Error::from_raw_os_error(libc::ENOSPC))
        }
    }
    for threads in THREAD_COUNTS {
        let mut sender = Sender::new(4 << 20);
        // A terabyte, which would take minutes to format.
        let wide = vec![message(Opcode::Printf, STDOUT, &[16 << 20, 7]); 32];
        (0..2048).for_each(|block| sender.post(block, Some("%*d"), &wide));
        sender.start_server(Settings::from(Full), threads);
        assert_eq!(
            [sender.flush(), sender.flush()],
            [-i64::from(libc::ENOSPC); 2]
        );
        let failure = sender.drain().failure;
        assert!(matches!(failure, Some(Failure::Output(Stream::Stdout, _))));
    }
}

fn record_of_width(width: u64) -> Record {
    let words = [text_words(b"%*d"), vec![width, 7]].concat();
    Record::of(Head::new(Opcode::Printf, STDOUT, 3), words)
}

#[test]
fn a_few_lines_or_a_flush_start_no_thread_and_many_lines_do() {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    let _inside = runtime.enter();
    for (lines, ring_empties, has_threads) in [
        (1, true, false),
        (100, true, false),
        (1000, false, false),
        (1000, true, true),
        (2000, false, true),
    ] {
        let (written, (sender, flushed)) = (Transcript::default(), mpsc::channel());
        let plain = Lines::new(&PrintSettings::default());
        let mut output = Output::start(written.target(), plain, 32, drop);
        (0..lines).for_each(|_| assert!(output.defer(&record_of_width(1))));
        if ring_empties {
            output.submit_if_writer_is_free();
            assert!(!output.holds_text());
        }
        output.after_writing(move |outcome| sender.send(outcome).unwrap());
        assert_eq!(flushed.recv().unwrap(), Ok(()));
        assert_eq!(output.pool.threads != 0, has_threads, "{lines} lines");
        assert!(output.is_flushed());
        assert_eq!(written.0.lock().unwrap()[0].1.len(), lines);
    }
}

#[test]
fn a_job_with_huge_widths_runs_only_a_few_batches_ahead_of_the_writer() {
    let (mut pool, mut job) = (Pool::new(1, Feedback::default()), Job::default());
    assert!(job.add(&record_of_width(16 << 20)));
    let batches = pool.start(&mut job).unwrap();
    assert!(job.add(&record_of_width(1)));
    let next = pool.start(&mut job).unwrap();
    // The thread would long have got to the next job, if it could put the first one's text somewhere.
    assert!(next.recv_timeout(Duration::from_millis(200)).is_err());
    let length: usize = batches.iter().map(|batch| batch.segments[0].1).sum();
    assert_eq!((length, next.iter().count()), (16 << 20, 1));
}
