//! Runs one kernel, and says how it has ended.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use gpuc_sim::{Fill, Launcher, MAX_STACK, Module, StackNeed, StopKind, Stopped, Worker};

use crate::context::{Context, IS_LATE};
use crate::queue::{self, Stuck, Ticket};
use crate::report::Verdict;
use crate::settings::Settings;
use crate::{Error, coverage, lock, process};

/// What the blocks of a cooperative launch get to synchronise through.
pub type Workspace = [u8; 64];
/// Answers a kernel's requests on a thread of its own, until the flag is set.
pub type Listener = Arc<dyn Fn(&AtomicBool) + Send + Sync>;

/// Where the vendors' drivers differ on a launch.
#[derive(Clone)]
pub struct Rules {
    /// The bytes for each thread, given the program's limit.
    pub stack: fn(StackNeed, u64) -> u64,
    pub workspace: Workspace,
    pub listener: Option<Listener>,
    /// Whether a fault ends the process.
    pub aborts: bool,
    /// How to get source lines.
    pub advice: &'static str,
}

#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub blocks: [u32; 3],
    pub threads: [u32; 3],
    pub dynamic_shared: u32,
    /// Whether all blocks must be resident at once.
    pub is_cooperative: bool,
}

pub struct Launch {
    pub module: Arc<Module>,
    pub kernel: String,
    pub shape: Shape,
    pub params: Vec<Vec<u8>>,
    /// The address of each of those, and what the program has called the kernel, for it to ask for.
    pub param_addresses: Vec<usize>,
    pub function: usize,
    rules: Rules,
    /// A graph's kernel keeps it from launch to launch, as it is reported to on NVIDIA's GPUs.
    grid_id: u64,
}

impl Launch {
    pub fn new(
        module: Arc<Module>,
        kernel: String,
        function: usize,
        shape: Shape,
        params: Vec<Vec<u8>>,
        rules: Rules,
    ) -> Self {
        static NEXT_GRID_ID: AtomicU64 = AtomicU64::new(1);
        let addresses = params.iter().map(|it| it.as_ptr().expose_provenance());
        Self {
            module,
            kernel,
            shape,
            param_addresses: addresses.collect(),
            params,
            function,
            rules,
            grid_id: NEXT_GRID_ID.fetch_add(1, Relaxed),
        }
    }

    pub(crate) fn run(&self, context: &Context, ticket: Ticket) {
        let settings = Settings::get();
        let worker = lock(&context.workers).pop();
        let mut worker = worker.unwrap_or_else(|| Worker::new(settings.config));
        worker.watch(move |_| queue::note_work(ticket));
        let workspace = self.shape.is_cooperative.then(|| {
            let workspace = context.memory.change(|memory| {
                let start = memory.alloc(size_of::<Workspace>() as u64, Fill::Zero)?;
                memory.write(start, &self.rules.workspace).map(|()| start)
            });
            workspace.expect("there are addresses for a few bytes")
        });
        let limits = *lock(&context.limits);
        lock(&context.heap).prepare(&context.memory, limits.heap);
        lock(&context.modules).insert(Arc::as_ptr(&self.module).addr(), self.module.clone());
        let need = self.module.stack_need(&self.kernel).unwrap_or_default();
        let launch = gpuc_sim::Launch {
            kernel: &self.kernel,
            blocks: self.shape.blocks,
            threads: self.shape.threads,
            params: &Vec::from_iter(self.params.iter().map(Vec::as_slice)),
            dynamic_shared: self.shape.dynamic_shared,
            stack: (self.rules.stack)(need, limits.stack).min(MAX_STACK),
            cooperative: workspace,
        };
        let has_ended = Arc::new(AtomicBool::new(false));
        if let Some(listener) = self.rules.listener.clone() {
            let has_ended = has_ended.clone();
            process::spawn(move || listener(&has_ended));
        }
        let (memory, mut stuck) = (context.memory.snapshot(), Stuck::default());
        let outcome = Launcher::new(&memory, &mut worker).launch(
            &self.module,
            &launch,
            self.grid_id,
            &IS_LATE,
            &mut |_| {
                let goes_on = stuck.pause(ticket) || settings.supervisor.is_none();
                goes_on && context.failure().is_none()
            },
        );
        has_ended.store(true, Relaxed);
        drop(memory);
        if let Some(workspace) = workspace {
            let _ = context.memory.change(|it| it.free(workspace));
        }
        lock(&context.workers).push(worker);
        coverage::add(&self.module);
        if let Err(mut stopped) = outcome {
            // It has waited for a kernel whose own fault has been reported.
            if stopped.kind == StopKind::Deadlock && context.failure().is_some() {
                return;
            }
            if !self.module.has_lines() && !stopped.stacks.is_empty() {
                stopped.stacks +=
                    &format!("\n  the code has no source lines; {}", self.rules.advice);
            }
            fail(context, &stopped);
            if self.rules.aborts && matches!(stopped.kind, StopKind::Trap | StopKind::Fault) {
                std::process::abort();
            }
        }
    }
}

fn fail(context: &Context, stopped: &Stopped) {
    let (error, verdict) = match stopped.kind {
        StopKind::Trap => (Error::LaunchFailed, Verdict::Fault),
        StopKind::Fault if stopped.cause.contains("misaligned") => {
            (Error::MisalignedAddress, Verdict::Fault)
        }
        StopKind::Fault => (Error::IllegalAddress, Verdict::Fault),
        StopKind::Deadlock => (Error::LaunchTimeout, Verdict::Deadlock),
        StopKind::Interrupted => (Error::LaunchTimeout, Verdict::TimedOut),
        StopKind::Unsupported => (Error::NotSupported, Verdict::Refused),
        StopKind::BadLaunch => (Error::LaunchFailed, Verdict::Refused),
    };
    if verdict == Verdict::TimedOut {
        // The loader is about to kill the process, with whatever it has buffered.
        context.output.flush();
        process::print(&[]);
    }
    context.fail(error, verdict, &stopped.to_string());
    let is_unnoticed = verdict == Verdict::Deadlock && Settings::get().supervisor.is_none();
    if verdict == Verdict::TimedOut || is_unnoticed {
        loop {
            std::thread::park();
        }
    }
}
