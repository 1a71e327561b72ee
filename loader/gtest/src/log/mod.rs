//! Collects what a test image sends: see [`gpuc_proto::testing`].

mod item;

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard};

use gpuc_host::ring::{BadRecord, Message};
use gpuc_host::{TestLog, ThreadId};
use gpuc_proto::testing::{Field, Kind};

pub use item::Item;

/// How many threads of a [`Finding`] keep their values.
const SAMPLES: usize = 4;
/// On one thread each failure is reported separately, as in GoogleTest, until there are this many.
const MAX_SEPARATE: usize = 1000;
/// The most memory that a log may hold, and about what one message adds beside its text.
const MAX_BYTES: usize = 1 << 30;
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
    /// Whether to merge the failures at one line. The runner sets it for a launch of several threads.
    pub merges: bool,
    pub declarations: Vec<Item>,
    pub findings: Vec<Finding>,
    /// The last value of each key, in the order of first use.
    pub properties: Vec<(String, String)>,
    /// The weights of the items that are kept, and the bookkeeping of threads.
    bytes: usize,
    open: HashMap<ThreadId, Vec<Item>>,
    /// Each thread's question, until it waits for the answer.
    questions: HashMap<ThreadId, Item>,
    /// The results that threads hold back, for each of their nested interceptions.
    intercepted: HashMap<ThreadId, Vec<Vec<Item>>>,
    sites: HashMap<(Kind, String, Vec<String>), usize>,
}

/// The log, which a server writes and the runner reads.
#[derive(Debug, Default)]
pub struct SharedLog(Mutex<Log>);

impl SharedLog {
    /// The server waits while this is held.
    pub(crate) fn lock(&self) -> MutexGuard<'_, Log> {
        self.0.lock().expect("no holder of the log panics")
    }
}

impl TestLog for SharedLog {
    fn receive(&self, mut message: Message) -> Result<(), BadRecord> {
        let (word, bytes) = (message.body.word(), message.body.bytes());
        (self.lock()).receive(message.sender(), message.head.detail(), word, bytes)
    }
}

impl Log {
    fn receive(
        &mut self,
        thread: ThreadId,
        detail: u32,
        word: u64,
        bytes: &[u8],
    ) -> Result<(), BadRecord> {
        let unknown = BadRecord::Unknown("test message");
        let [field, which, ..] = detail.to_le_bytes();
        // A byte may be printed as an escape of four.
        let weight = BOOKKEEPING_BYTES + 4 * bytes.len();
        if self.bytes + weight > MAX_BYTES {
            return Err(BadRecord::TooManyFailures);
        }
        let open = self.open.entry(thread).or_default();
        match Field::from_repr(field).ok_or(unknown)? {
            Field::Open => {
                let kind = Kind::from_repr(which).ok_or(unknown)?;
                open.push(Item::new(kind, thread, bytes, word as u32));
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
        unfinished.extend(log.intercepted.drain().flat_map(|(_, it)| it).flatten());
        unfinished.retain(|item| item.kind.is_result());
        // Without its heading it would not be merged with the same failure on other threads.
        unfinished.sort_by_key(|item| (item.heading.is_empty(), item.grid_order()));
        for item in unfinished {
            if !item.heading.is_empty() || !log.has_finding_at(&item) {
                log.add(item);
            }
        }
        log
    }

    pub fn take_question(&mut self, thread: ThreadId) -> Option<Item> {
        let question = self.questions.remove(&thread)?;
        self.bytes -= question.weight;
        Some(question)
    }

    /// The results of the thread's innermost interception.
    pub fn end_interception(&mut self, thread: ThreadId) -> Option<Vec<Item>> {
        let items = self.intercepted.get_mut(&thread)?.pop()?;
        self.bytes -= items.iter().map(|item| item.weight).sum::<usize>();
        Some(items)
    }

    /// How many threads have had a result of one of these kinds.
    pub fn count_threads(&self, kinds: &[Kind]) -> u64 {
        let findings = self.findings.iter();
        let findings = findings.filter(|finding| kinds.contains(&finding.samples[0].kind));
        let threads: HashSet<_> = findings.flat_map(|finding| &finding.threads).collect();
        threads.len() as u64
    }

    fn has_finding_at(&self, item: &Item) -> bool {
        let (mut sites, location) = (self.sites.keys(), item.location());
        sites.any(|site| site.0 == item.kind && site.1 == location)
    }

    fn add(&mut self, item: Item) {
        match item.kind {
            kind if kind.is_result() || kind == Kind::Success => {
                let open = self.intercepted.get_mut(&item.thread);
                match open.and_then(|it| it.last_mut()) {
                    Some(held) => held.push(item),
                    None => self.add_result(item),
                }
            }
            Kind::Question => drop(self.questions.insert(item.thread, item)),
            Kind::Intercept => {
                self.bytes -= item.weight;
                let open = self.intercepted.entry(item.thread).or_default();
                open.push(Vec::new());
            }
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
        let site = (item.kind, item.location(), item.heading.clone());
        let next = self.findings.len();
        let index = self.sites.entry(site).or_insert(next);
        if !self.merges && next < MAX_SEPARATE {
            *index = next;
        }
        if *index == next {
            self.findings.push(Finding::default());
        }
        let finding = &mut self.findings[*index];
        finding.times += 1;
        if finding.threads.insert(item.thread) {
            let samples = &mut finding.samples;
            let at = samples.partition_point(|sample| sample.grid_order() < item.grid_order());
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
    use super::*;

    const TEXT_BYTES: usize = 1 << 20;

    fn send(log: &mut Log, field: Field, bytes: usize) -> Result<(), BadRecord> {
        let (block, thread) = ([0; 3], [0; 3]);
        log.receive(
            ThreadId { block, thread },
            field as u32,
            0,
            &vec![b'x'; bytes],
        )
    }

    #[test]
    fn only_the_failures_that_are_kept_count_against_the_limit() {
        let mut log = Log {
            merges: true,
            bytes: MAX_BYTES - 20 * TEXT_BYTES,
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
