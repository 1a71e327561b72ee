//! The threads that format jobs. Each starts when a job finds the others busy, and between jobs
//! it sleeps without a timeout, so a program that prints little has none and an idle one pays nothing.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::{io, thread};

use super::batch::{Batch, Batcher, Feedback};
use super::job::Job;
use crate::printf::Formatter;
use crate::{Failure, Stream};

/// More could not help: with this many, the writer is the slowest stage for all but rare formats.
const MAX_THREADS: usize = 8;
/// How many batches of one job may wait for the writer. Its thread then waits too.
const BATCHES_AHEAD: usize = 3;

/// How many formatting threads this process has cores for.
pub(crate) fn useful_threads() -> usize {
    match thread::available_parallelism().map_or(1, usize::from) {
        1 => 0,
        cores => cores.min(MAX_THREADS),
    }
}

#[derive(Default)]
struct Queue {
    /// Taken in order, so the job that the writer waits for is never behind one that waits for it.
    jobs: VecDeque<(Job, SyncSender<Batch>)>,
    /// Jobs that have been formatted, kept so that their memory is used again.
    emptied: Vec<Job>,
    idle_threads: usize,
    is_closed: bool,
}

struct Shared {
    queue: Mutex<Queue>,
    has_changed: Condvar,
    feedback: Feedback,
}

pub(super) struct Pool {
    shared: Arc<Shared>,
    pub threads: usize,
    max_threads: usize,
}

impl Pool {
    pub fn new(max_threads: usize, feedback: Feedback) -> Self {
        let shared = Shared {
            queue: Mutex::default(),
            has_changed: Condvar::new(),
            feedback,
        };
        Self {
            shared: Arc::new(shared),
            threads: 0,
            max_threads,
        }
    }

    /// Swaps `job` for an empty one, and returns where its text will come, unless there is no thread.
    pub fn start(&mut self, job: &mut Job) -> Option<Receiver<Batch>> {
        let are_all_busy = {
            let queue = self.shared.lock();
            queue.idle_threads <= queue.jobs.len()
        };
        if are_all_busy && self.threads < self.max_threads {
            self.add_thread();
        }
        if self.threads == 0 {
            return None;
        }
        let (sender, batches) = mpsc::sync_channel(BATCHES_AHEAD);
        let mut queue = self.shared.lock();
        let job = std::mem::replace(job, queue.emptied.pop().unwrap_or_default());
        queue.jobs.push_back((job, sender));
        let should_wake = queue.idle_threads != 0;
        drop(queue);
        if should_wake {
            self.shared.has_changed.notify_one();
        }
        Some(batches)
    }

    /// If no more threads can be started, the pool stays at its size.
    fn add_thread(&mut self) {
        let shared = Arc::clone(&self.shared);
        let builder = thread::Builder::new().name("gpuc-format".into());
        match builder.spawn(move || shared.work()) {
            Ok(_) => self.threads += 1,
            Err(_) => self.max_threads = self.threads,
        }
    }
}

impl Drop for Pool {
    /// The threads end once they have formatted the jobs that are left.
    fn drop(&mut self) {
        self.shared.lock().is_closed = true;
        self.shared.has_changed.notify_all();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().expect("no holder of the queue panics")
    }

    fn work(&self) {
        let mut formatter = Formatter::default();
        while let Some((mut job, sender)) = self.next_job() {
            // The writer is gone only if the runtime is, and then nobody is waiting for the text.
            let mut batcher = Batcher::new(self.feedback.clone(), move |it| drop(sender.send(it)));
            // Otherwise a bug would look like the end of the job, and lose text silently.
            let format = AssertUnwindSafe(|| job.format(&mut formatter, &mut batcher));
            if catch_unwind(format).is_ok() {
                self.lock().emptied.push(job);
            } else {
                let error = io::Error::other("a thread that formats it has panicked");
                batcher.fail(Failure::Output(Stream::Stdout, error.into()));
            }
            batcher.submit(None);
        }
    }

    fn next_job(&self) -> Option<(Job, SyncSender<Batch>)> {
        let mut queue = self.lock();
        queue.idle_threads += 1;
        let is_idle = |queue: &mut Queue| queue.jobs.is_empty() && !queue.is_closed;
        let woken = self.has_changed.wait_while(queue, is_idle);
        let mut queue = woken.expect("no holder of the queue panics");
        queue.idle_threads -= 1;
        queue.jobs.pop_front()
    }
}
