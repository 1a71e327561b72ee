//! Waves of 64 lanes with one program counter, beside a real server.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use gpuc::arch::model::Grid;
use gpuc::rpc::Client;
use gpuc_host::{Kernel, Layout, Mailbox, Server, Settings, State};
use gpuc_proto::ring::Counters;
use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;

/// What a program's variables would hold.
#[derive(Clone, Copy)]
pub struct Device<'a> {
    pub client: Client<'a>,
    pub staging: u64,
}

pub struct Served {
    pub mailbox: Arc<Mailbox>,
    counters: Vec<AtomicU64>,
    server: Server,
    runtime: Handle,
    /// The runtime's thread ends when this is dropped.
    _alive: oneshot::Sender<()>,
}

impl Served {
    pub fn new(ring: u64, settings: impl Into<Settings>) -> Self {
        let runtime = Builder::new_current_thread().enable_time().build().unwrap();
        let (handle, (alive, dropped)) = (runtime.handle().clone(), oneshot::channel());
        std::thread::spawn(move || runtime.block_on(dropped));
        let _inside = handle.enter();
        let mailbox = Arc::new(Mailbox::create(Layout::new(ring).unwrap()).unwrap());
        Self {
            server: Server::start(Arc::clone(&mailbox), settings).unwrap(),
            mailbox,
            counters: Vec::from_iter((0..size_of::<Counters>() / 8).map(|_| AtomicU64::new(0))),
            runtime: handle.clone(),
            _alive: alive,
        }
    }

    /// Runs a kernel, and drains.
    pub fn run(&self, waves: u32, kernel: impl Fn(Device, u32) + 'static) -> State {
        self.launch(64, waves, 24, kernel);
        self.drain(Kernel::Finished)
    }

    pub fn launch(
        &self,
        lanes: u32,
        waves: u32,
        resident: u32,
        kernel: impl Fn(Device, u32) + 'static,
    ) {
        let (layout, start) = (self.mailbox.layout(), self.mailbox.start() as u64);
        let descriptor = layout.descriptor(start, self.counters.as_ptr() as u64);
        let staging = start + layout.bytes() as u64;
        let grid = Grid {
            lanes,
            waves,
            resident,
            seed: 1,
        };
        grid.run(move |thread| {
            // SAFETY: the mailbox and the counters outlive the run.
            let client = unsafe { Client::new(&descriptor) };
            kernel(Device { client, staging }, thread);
        });
    }

    pub fn drain(&self, kernel: Kernel) -> State {
        self.runtime.block_on(self.server.drain(kernel))
    }
}
