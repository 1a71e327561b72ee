//! Collects what a test image sends: see [`gpuc_proto::testing`].

mod item;

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use gpuc_proto::testing::{Field, Kind};

use crate::ThreadId;
use crate::record::Message;
use crate::ring::BadRecord;
pub use item::{Item, Trace};

/// How many threads of a [`Finding`] keep their values.
const SAMPLES: usize = 4;
/// On one thread each failure stands alone, as in GoogleTest, until there are this many.
const MOST_SEPARATE: usize = 1000;
/// The most memory that a log may hold, and about what one message adds beside its text.
const MOST_BYTES: usize = 1 << 30;
const BOOKKEEPING_BYTES: usize = 128;

/// A failure or a skip, on all the threads that have had it.
#[derive(Debug, Default)]
pub struct Finding {
    /// Its first occurrence on each of the lowest threads, in their order. Never empty.
    pub samples: Vec<Item>,
    pub threads: HashSet<ThreadId>,
    pub times: u64,
}

/// What has arrived since the runner last took the log.
#[derive(Debug, Default)]
pub struct Log {
    /// Set by the runner for a launch of several threads.
    pub merges: bool,
    pub declarations: Vec<Item>,
    pub findings: Vec<Finding>,
    /// The last value of each key, in the order of first use.
    pub properties: Vec<(String, String)>,
    /// The threads that have had a fatal failure or a skip, and when the latest one joined them.
    pub ended_early: HashSet<ThreadId>,
    pub last_early_end: Option<Instant>,
    /// The weights of the items that are kept, and the bookkeeping of threads.
    bytes: usize,
    open: HashMap<ThreadId, Vec<Item>>,
    sites: HashMap<(Kind, String, u32, Vec<String>), usize>,
}

impl Log {
    pub(crate) fn receive(&mut self, mut message: Message) -> Result<(), BadRecord> {
        let unknown = BadRecord::Unknown("test message");
        let (thread, [field, which, ..]) = (message.sender(), message.head.detail().to_le_bytes());
        let (word, bytes) = (message.body.word(), message.body.bytes());
        // A byte may be printed as an escape of four.
        let weight = BOOKKEEPING_BYTES + 4 * bytes.len();
        if self.bytes + weight > MOST_BYTES {
            return Err(BadRecord::TooManyFailures);
        }
        let open = self.open.entry(thread).or_default();
        match Field::from_byte(field).ok_or(unknown)? {
            Field::Open => {
                let kind = Kind::from_byte(which).ok_or(unknown)?;
                open.push(Item::new(kind, thread, bytes, word as u32));
                if matches!(kind, Kind::FatalFailure | Kind::Skip)
                    && self.ended_early.insert(thread)
                {
                    self.last_early_end = Some(Instant::now());
                }
            }
            Field::Close => {
                let item = open.pop().ok_or(unknown)?;
                if open.is_empty() {
                    self.open.remove(&thread);
                }
                self.add(item);
                return Ok(());
            }
            field => {
                let item = open.last_mut().ok_or(unknown)?;
                item.extend(field, which, word, bytes).ok_or(unknown)?;
            }
        }
        open.last_mut().ok_or(unknown)?.weight += weight;
        self.bytes += weight;
        Ok(())
    }

    /// Empties the log. A failure counts even if its thread was stopped while it described it.
    pub fn take(&mut self) -> Self {
        let mut log = std::mem::take(self);
        let mut unfinished: Vec<Item> = log.open.drain().flat_map(|(_, items)| items).collect();
        unfinished.retain(|item| item.kind.is_result());
        // Without its heading it would stand apart from the same failure on other threads.
        unfinished.sort_by_key(|item| (item.heading.is_empty(), item.place()));
        for item in unfinished {
            if !item.heading.is_empty() || !log.has_finding_at(&item) {
                log.add(item);
            }
        }
        log
    }

    fn has_finding_at(&self, item: &Item) -> bool {
        let mut sites = self.sites.keys();
        sites.any(|site| (site.0, &site.1, site.2) == (item.kind, &item.file, item.line))
    }

    fn add(&mut self, item: Item) {
        match item.kind {
            kind if kind.is_result() => self.add_result(item),
            Kind::Property => {
                // Every thread may record the same one.
                let property = (item.operand(0), item.operand(1));
                if self.properties.contains(&property) {
                    self.bytes -= item.weight;
                }
                set_property(&mut self.properties, property.0, property.1);
            }
            _ => self.declarations.push(item),
        }
    }

    fn add_result(&mut self, item: Item) {
        let site = (
            item.kind,
            item.file.clone(),
            item.line,
            item.heading.clone(),
        );
        let next = self.findings.len();
        let index = self.sites.entry(site).or_insert(next);
        if !self.merges && next < MOST_SEPARATE {
            *index = next;
        }
        if *index == next {
            self.findings.push(Finding::default());
        }
        let finding = &mut self.findings[*index];
        finding.times += 1;
        if finding.threads.insert(item.thread) {
            let samples = &mut finding.samples;
            let at = samples.partition_point(|sample| sample.place() < item.place());
            samples.insert(at, item);
            let dropped = samples.drain(SAMPLES.min(samples.len())..);
            self.bytes -= dropped.map(|sample| sample.weight).sum::<usize>();
            self.bytes += 2 * size_of::<ThreadId>();
        } else {
            self.bytes -= item.weight;
        }
    }
}

/// A key keeps its place when it is given a new value.
pub fn set_property(properties: &mut Vec<(String, String)>, key: String, value: String) {
    match properties.iter_mut().find(|(known, _)| *known == key) {
        Some(property) => property.1 = value,
        None => properties.push((key, value)),
    }
}

#[cfg(test)]
mod tests {
    use gpuc_proto::message::{Head, Opcode};

    use super::*;
    use crate::record::Record;

    const TEXT_BYTES: usize = 1 << 20;

    fn send(log: &mut Log, field: Field, bytes: usize) -> Result<(), BadRecord> {
        let mut words = vec![u64::from_le_bytes(*b"xxxxxxxx"); 2 + bytes / 8];
        words[..2].copy_from_slice(&[0, bytes as u64]);
        let head = Head::new(Opcode::Test, field as u32, words.len() as u32);
        let record = Record::of(head, words);
        log.receive(record.messages().next().unwrap())
    }

    #[test]
    fn only_the_failures_that_are_kept_count_against_the_limit() {
        let mut log = Log {
            merges: true,
            bytes: MOST_BYTES - 20 * TEXT_BYTES,
            ..Log::default()
        };
        for _ in 0..20 {
            send(&mut log, Field::Open, 0).unwrap();
            send(&mut log, Field::Note, TEXT_BYTES).unwrap();
            send(&mut log, Field::Close, 0).unwrap();
        }
        send(&mut log, Field::Open, 0).unwrap();
        let refusal = (0..5).try_for_each(|_| send(&mut log, Field::Note, TEXT_BYTES));
        assert_eq!(refusal, Err(BadRecord::TooManyFailures));
    }
}
