//! A program's state on one device.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once};
use std::time::SystemTime;

use gpuc_sim::{Module, Worker};

use crate::handles::Handle;
use crate::heap::Heap;
use crate::memory::{DeviceMemory, Kind};
use crate::output::Output;
use crate::queue::{self, Ticket};
use crate::report::{self, Verdict};
use crate::settings::Settings;
use crate::{Error, Result, lock, process};

/// Set when the run's time is up.
pub(crate) static IS_LATE: AtomicBool = AtomicBool::new(false);
static LIVE: Mutex<Vec<Arc<Context>>> = Mutex::new(Vec::new());

/// In bytes.
#[derive(Clone, Copy)]
pub struct Limits {
    pub stack: u64,
    pub printf: u64,
    pub heap: u64,
}

pub struct Context {
    /// No other context has had it, not even this one before a reset.
    pub id: Handle,
    pub memory: Arc<DeviceMemory>,
    pub limits: Mutex<Limits>,
    pub output: Output,
    pub heap: Mutex<Heap>,
    /// Those whose kernels have run, by their addresses. A report may name their code.
    pub(crate) modules: Mutex<BTreeMap<usize, Arc<Module>>>,
    /// One for each kernel that has run beside others.
    pub(crate) workers: Mutex<Vec<Worker>>,
    /// The last job of each stream, and whether that stream takes turns with the default one.
    pub(crate) streams: Mutex<BTreeMap<Handle, (Ticket, bool)>>,
    /// Once there is one, no more work is done.
    failure: Mutex<Option<Error>>,
    /// Calls fail only after the program has waited for the device, so that no result depends on timing.
    is_failure_seen: AtomicBool,
    is_destroyed: AtomicBool,
    /// How often it has been cleared, which ends its streams.
    pub(crate) clearings: AtomicU32,
}

/// A program may end without waiting, but a fault in its last kernel still counts.
extern "C" fn finish_at_exit() {
    if !process::is_forked() {
        queue::drain();
        lock(&LIVE).iter().for_each(|it| it.output.flush());
    }
}

fn start_process() {
    process::watch_for_forks();
    let Some(supervisor) = &Settings::get().supervisor else {
        return;
    };
    process::at_exit(finish_at_exit);
    if let Some(deadline) = supervisor.deadline {
        process::spawn(move || {
            let left = deadline.duration_since(SystemTime::now());
            std::thread::sleep(left.unwrap_or_default());
            IS_LATE.store(true, Relaxed);
        });
    }
}

impl Context {
    /// `handle` is what the program calls it.
    pub fn new(device: u32, handle: Handle, limits: Limits) -> Result<Arc<Self>> {
        static START: Once = Once::new();
        START.call_once(start_process);
        let context = Arc::new(Self {
            id: Handle::fresh(),
            memory: DeviceMemory::new(device, handle)?,
            limits: Mutex::new(limits),
            output: Output::default(),
            heap: Mutex::default(),
            modules: Mutex::default(),
            workers: Mutex::default(),
            streams: Mutex::default(),
            failure: Mutex::default(),
            is_failure_seen: AtomicBool::new(false),
            is_destroyed: AtomicBool::new(false),
            clearings: AtomicU32::new(0),
        });
        lock(&LIVE).push(context.clone());
        Ok(context)
    }

    pub fn device(&self) -> u32 {
        self.memory.device
    }

    pub fn is_destroyed(&self) -> bool {
        self.is_destroyed.load(Relaxed)
    }

    /// Fails if the context can no longer be used.
    pub fn check(&self) -> Result {
        Error::InvalidHandle.unless(!self.is_destroyed())?;
        let seen = self
            .failure()
            .filter(|_| self.is_failure_seen.load(Relaxed));
        seen.map_or(Ok(()), Err)
    }

    pub(crate) fn failure(&self) -> Option<Error> {
        *lock(&self.failure)
    }

    /// Spoils the context with no report. The first error stands.
    pub fn spoil(&self, error: Error) {
        lock(&self.failure).get_or_insert(error);
    }

    pub(crate) fn fail(&self, error: Error, verdict: Verdict, report: &str) {
        self.output.flush();
        report::fail(verdict, report);
        self.spoil(error);
    }

    /// For after the program has learnt that some work has ended.
    pub(crate) fn after_wait(&self) -> Result {
        self.output.flush();
        if self.failure().is_some() {
            self.is_failure_seen.store(true, Relaxed);
        }
        self.check()
    }

    fn wait(&self) {
        let tickets = Vec::from_iter(lock(&self.streams).values().map(|it| it.0));
        queue::wait(&tickets);
        lock(&self.streams).retain(|_, it| !queue::has_ended(it.0));
    }

    /// Waits for all the work that it has been given.
    pub fn synchronize(&self) -> Result {
        self.wait();
        self.after_wait()
    }

    /// Waits for the work of every context, which may use memory that is about to be freed.
    pub fn synchronize_all(&self) -> Result {
        let contexts = lock(&LIVE).clone();
        contexts.iter().for_each(|it| it.wait());
        self.after_wait()
    }

    /// What a driver may do before it allocates, pins or loads.
    pub fn wait_for_kernels(&self) -> Result {
        queue::wait_for_kernels(self.device());
        self.after_wait()
    }

    /// Waits for its work, ends its streams, forgets its error and frees memory of the chosen kinds.
    /// Its modules and their variables stay.
    pub fn clear(&self, is_freed: fn(Kind) -> bool) {
        let _ = self.synchronize();
        self.memory.free_all(is_freed);
        self.clearings.fetch_add(1, Relaxed);
        *lock(&self.failure) = None;
        self.is_failure_seen.store(false, Relaxed);
    }

    /// Waits for its work, and frees its memory.
    pub fn destroy(&self) {
        let _ = self.synchronize();
        if !self.is_destroyed.swap(true, Relaxed) {
            self.memory.destroy();
            lock(&LIVE).retain(|it| it.id != self.id);
        }
    }
}
