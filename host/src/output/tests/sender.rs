//! Writes records into a ring as a warp does, for a server with a chosen number of threads.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::thread::sleep;
use std::time::{Duration, Instant};

use gpuc_proto::message::{Head, Opcode};
use gpuc_proto::ring::{REPLY_PENDING, RunHeader, Stamp, body_start, run_slots};
use tokio::runtime::{Builder, Runtime};

use crate::record::text_words;
use crate::ring::Words;
use crate::{Kernel, Layout, Mailbox, Server, Settings, State};

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "the server is stuck"
        );
        sleep(Duration::from_micros(100));
    }
}

/// One lane's head and body.
pub fn message(opcode: Opcode, detail: u32, body: &[u64]) -> Vec<u64> {
    [&[Head::new(opcode, detail, body.len() as u32).0], body].concat()
}

pub struct Sender {
    pub mailbox: Arc<Mailbox>,
    pub ticket: u64,
    /// Dropped before the runtime, which waits for the writer.
    server: Option<Server>,
    runtime: Runtime,
}

impl Sender {
    pub fn new(ring_bytes: u64) -> Self {
        Self {
            mailbox: Arc::new(Mailbox::create(Layout::new(ring_bytes).unwrap()).unwrap()),
            ticket: 0,
            server: None,
            runtime: Builder::new_current_thread().build().unwrap(),
        }
    }

    /// What has been posted before this is a backlog, which is sure to fill jobs.
    pub fn start_server(&mut self, settings: impl Into<Settings>, threads: usize) {
        let (_inside, mailbox) = (self.runtime.enter(), Arc::clone(&self.mailbox));
        let server = Server::with_formatting_threads(mailbox, settings.into(), threads);
        self.server = Some(server.unwrap());
    }

    pub fn read_position(&self) -> u64 {
        self.mailbox.load(Layout::READ_POSITION, Acquire)
    }

    /// Sends a message from each of the first threads of `block`, and waits while the ring is full.
    pub fn post(&mut self, block: u32, format: Option<&str>, messages: &[Vec<u64>]) {
        let (layout, lanes) = (self.mailbox.layout(), messages.len());
        let longest = messages.iter().map(Vec::len).max().unwrap();
        let rows = longest.min(layout.body_words() as usize / lanes);
        let shared_bytes = format.map_or(0, |text| text.len() as u32 + 1);
        let header = RunHeader {
            lanes: u64::MAX >> (64 - lanes),
            block_x: block,
            threads_x: 64,
            shared_bytes: shared_bytes as u16,
            rows: rows as u32,
            runs_left: longest.div_ceil(rows) as u32 - 1,
            ..RunHeader::default()
        };
        let mut words = header.to_words().to_vec();
        words.extend(format.iter().flat_map(|text| text_words(text.as_bytes())));
        for first in (0..longest).step_by(rows) {
            words.truncate(body_start(shared_bytes) as usize);
            for row in first..first + rows {
                words.extend(messages.iter().map(|it| it.get(row).unwrap_or(&u64::MAX)));
            }
            let end = self.ticket + u64::from(run_slots(shared_bytes, (rows * lanes) as u32));
            wait_until(|| end <= self.read_position() + layout.slot_count());
            for (index, &word) in (layout.run(self.ticket)..).zip(&words) {
                self.mailbox.store(index, word, Relaxed);
            }
            let stamp = Stamp::new(self.ticket, first == 0, false);
            (self.mailbox).store(layout.stamp(self.ticket), stamp.0, Release);
            self.ticket = end;
        }
    }

    /// `fflush`, from one thread. It returns the answer.
    pub fn flush(&mut self) -> i64 {
        let cell = Layout::reply(0);
        self.mailbox.store(cell, REPLY_PENDING, Relaxed);
        self.post(0, None, &[message(Opcode::Flush, 0, &[0])]);
        wait_until(|| self.mailbox.load(cell, Acquire) != REPLY_PENDING);
        self.mailbox.load(cell, Acquire) as i64
    }

    pub fn drain(&self) -> State {
        let server = self.server.as_ref().unwrap();
        self.runtime.block_on(server.drain(Kernel::Finished))
    }
}
