//! Allocates a device's heap and other state, pins its mailbox, and tells each module where they are.

#![allow(unsafe_code)]

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Context, Result};
use gpuc_proto::heap::{self, Descriptor};
use gpuc_proto::ring::{Counters, MailboxDescriptor};
use gpuc_proto::symbols;
use gpuc_proto::thread_state::{LocalTable, Pool, TABLES, ThreadTable};

use super::relay::Relay;
use super::state_pool::{self, PoolKind};
use super::{Memory, Variables, exit_flush};
use crate::Mailbox;

/// How to make the heap, if a module allocates.
#[derive(Clone, Copy, Debug)]
pub struct HeapOptions {
    /// Its size.
    pub bytes: u64,
    /// Whether every block is checked.
    pub checked: bool,
}

/// What all the modules on one device share. Each part is made when a module first needs it.
pub struct DeviceResources {
    mailbox: Arc<Mailbox>,
    heap_options: HeapOptions,
    descriptor: Option<MailboxDescriptor>,
    staging: Option<u64>,
    heap: Option<Descriptor>,
    pools: HashMap<PoolKind, Pool>,
    /// Tells a module that the files and buffers of an earlier attach are gone.
    attachment: u32,
    allocations: Vec<u64>,
    /// The offset in the mailbox and the device's address of each pinned part.
    pinned: Vec<(usize, u64)>,
    /// What takes their place if the driver cannot pin.
    relay: Option<Relay>,
    /// What has been written to each variable.
    written: HashMap<u64, Vec<u8>>,
}

impl DeviceResources {
    /// Nothing is allocated or pinned yet.
    pub fn new(mailbox: Arc<Mailbox>, heap_options: HeapOptions) -> Self {
        static ATTACHMENTS: AtomicU32 = AtomicU32::new(1);

        Self {
            mailbox,
            heap_options,
            descriptor: None,
            staging: None,
            heap: None,
            pools: HashMap::new(),
            attachment: ATTACHMENTS.fetch_add(1, Ordering::Relaxed),
            allocations: Vec::new(),
            pinned: Vec::new(),
            relay: None,
            written: HashMap::new(),
        }
    }

    /// The heap, once a module has needed it.
    pub fn heap(&self) -> Option<&Descriptor> {
        self.heap.as_ref()
    }

    /// Whether the device writes to a copy of the mailbox, in memory of the driver's.
    pub fn is_relayed(&self) -> bool {
        self.relay.is_some()
    }

    /// For a server in another process, before it drains: makes sure that the mailbox has all that the
    /// device has sent.
    pub fn catch_up(&self) {
        self.mailbox.catch_up();
    }

    /// Fills in a module's variables, except those for per-thread state. A second call writes the
    /// same values.
    pub fn set_up(&mut self, memory: &mut dyn Memory, module: &Variables) -> Result<()> {
        if let Some(variable) = module.get(symbols::STAGING) {
            self.mailbox_descriptor(memory)?;
            let staging = self.staging.map_or_else(|| self.share_staging(memory), Ok);
            let staging = staging.context("cannot pin the staging areas for files")?;
            self.staging = Some(staging);
            self.set(memory, variable, &staging)?;
        }
        if let Some(variable) = module.get(symbols::ATTACHMENT) {
            memory.write_value(variable, &self.attachment)?;
        }
        if let Some((variable, rate)) = module.get(symbols::CLOCK_RATE).zip(memory.clock_rate()) {
            memory.write_value(variable, &rate)?;
        }
        if let Some(variable) = module.get(heap::SYMBOL) {
            let mut heap = self.heap.map_or_else(|| self.make_heap(memory), Ok)?;
            self.heap = Some(heap);
            heap.reports = module.get(symbols::MAILBOX).is_some().into();
            self.set(memory, variable, &heap)?;
        }
        if let Some(variable) = module.get(symbols::MAILBOX) {
            let descriptor = self.mailbox_descriptor(memory)?;
            self.set(memory, variable, &descriptor)?;
        }
        Ok(())
    }

    /// Lets the threads of any grid have their own `errno` and so on, if the module uses those.
    pub fn set_up_state_pool(&mut self, memory: &mut dyn Memory, module: &Variables) -> Result<()> {
        let variable = module.get(symbols::THREAD_POOL);
        let Some((variable, kind)) = variable.zip(PoolKind::of(memory, module)?) else {
            return Ok(());
        };
        let pool = self.pools.entry(kind).or_insert(bytemuck::zeroed());
        state_pool::complete(pool, kind, memory, module, &mut self.allocations)
            .context("cannot allocate the threads' errno and other state")?;
        let known = state_pool::part_for(pool, module).to_vec();
        self.set_bytes(memory, variable, &known)
    }

    /// Gives the first `threads` of a grid state that lasts between launches, unless they have it.
    pub fn reserve_thread_state(
        &mut self,
        memory: &mut dyn Memory,
        module: &Variables,
        threads: u64,
    ) -> Result<()> {
        let present = |(name, bytes)| Some((module.get(name)?, bytes as u64));
        let mut tables = Vec::from_iter(TABLES.into_iter().filter_map(present));
        if let Some(variable) = module.get(symbols::LOCAL_TABLE) {
            let locals: LocalTable = memory.read_value(variable)?;
            tables.push((variable, locals.entry_bytes));
        }
        for (variable, entry_bytes) in tables {
            let mut old: ThreadTable = memory.read_value(variable)?;
            // That of an attach which has ended with a fault. HIP's reset has freed it.
            if old.entries != 0 && !self.allocations.contains(&old.address) {
                old = bytemuck::zeroed();
                memory.write_value(variable, &old)?;
            }
            if old.entries >= threads {
                continue;
            }
            if let Some(old) = self.allocations.iter().position(|&it| it == old.address) {
                memory.free(self.allocations.swap_remove(old))?;
            }
            let address = memory.alloc_zeroed(threads.saturating_mul(entry_bytes));
            let table = ThreadTable {
                address: address.with_context(|| {
                    format!("cannot allocate per-thread state for {threads} threads; use fewer")
                })?,
                entries: threads,
            };
            self.allocations.push(table.address);
            self.set(memory, variable, &table)?;
        }
        Ok(())
    }

    /// Undoes everything, so that a later call from the device traps. No kernel may be running.
    pub fn release(&mut self, memory: &mut dyn Memory) -> Result<()> {
        for (variable, value) in self.written.drain() {
            // Its module may have been unloaded, and the memory put to another use.
            let mut now = vec![0; value.len()];
            if memory.read(variable, &mut now).is_ok() && now == value {
                memory.write(variable, &vec![0; value.len()])?;
            }
        }
        while let Some(address) = self.allocations.pop() {
            memory.free(address)?;
        }
        while let Some(&(offset, address)) = self.pinned.last() {
            memory.unpin(self.mailbox.start().wrapping_add(offset), address)?;
            self.pinned.pop();
        }
        self.relay = None;
        Ok(())
    }

    /// The same after a reset of HIP's. That frees memory, but leaves the variables pointing to it. With
    /// several GPUs it also leaves the mailbox pinned.
    pub fn release_after_reset(&mut self, memory: &mut dyn Memory) -> Result<()> {
        self.allocations.clear();
        for (offset, address) in self.pinned.drain(..) {
            let _ = memory.unpin(self.mailbox.start().wrapping_add(offset), address);
        }
        self.release(memory)
    }

    /// For before a reset that frees the driver's copy of the mailbox.
    pub fn stop_relay(&mut self) {
        self.catch_up();
        self.relay = None;
    }

    /// For a device that has been reset, which has unpinned everything.
    pub fn forget_pins(&mut self) {
        self.pinned.clear();
    }

    fn mailbox_descriptor(&mut self, memory: &mut dyn Memory) -> Result<MailboxDescriptor> {
        if let Some(descriptor) = self.descriptor {
            return Ok(descriptor);
        }
        let counters = memory.alloc_zeroed(size_of::<Counters>() as u64)?;
        self.allocations.push(counters);
        let base = self.share_ring(memory).context(
            "cannot pin the mailbox; lower --mailbox, or in a host program GPUC_MAILBOX",
        )?;
        let descriptor = self.mailbox.layout().descriptor(base, counters);
        Ok(*self.descriptor.insert(descriptor))
    }

    /// Returns the device's address. Under confidential computing and in some sandboxes, a driver
    /// pins only what it has allocated itself.
    fn share_ring(&mut self, memory: &mut dyn Memory) -> Result<u64> {
        let bytes = self.mailbox.layout().bytes();
        let refusal = match self.pin(memory, 0..bytes) {
            Ok(address) => return Ok(address),
            Err(refusal) => refusal,
        };
        let block = memory.alloc_on_host(bytes).ok_or(refusal)??;
        let address = block.on_device();
        let relay = Relay::start(Arc::clone(&self.mailbox), block)?;
        exit_flush::register(relay.source())?;
        self.relay = Some(relay);
        Ok(address)
    }

    fn share_staging(&mut self, memory: &mut dyn Memory) -> Result<u64> {
        let layout = self.mailbox.layout();
        let part = layout.bytes()..layout.bytes_with_staging();
        let Some(relay) = &self.relay else {
            return self.pin(memory, part);
        };
        let block = memory.alloc_on_host(part.len());
        let block = block.expect("it has allocated the ring")?;
        let address = block.on_device();
        relay.add_staging(block);
        Ok(address)
    }

    fn make_heap(&mut self, memory: &mut dyn Memory) -> Result<Descriptor> {
        let HeapOptions { bytes, checked } = self.heap_options;
        let base = memory.alloc(bytes).with_context(|| {
            format!("cannot allocate a heap of {bytes} bytes; lower --heap, or in a host program GPUC_HEAP")
        })?;
        self.allocations.push(base);
        let descriptor = Descriptor::new(base, bytes, checked).with_context(|| {
            let (min, max) = (heap::MIN_BYTES, heap::MAX_BYTES);
            format!("a heap has from {min} to {max} bytes")
        })?;
        let header: Vec<u64> = descriptor.header().collect();
        memory.write(base, bytemuck::cast_slice(&header))?;
        Ok(descriptor)
    }

    fn pin(&mut self, memory: &mut dyn Memory, part: Range<usize>) -> Result<u64> {
        let start = self.mailbox.start().wrapping_add(part.start);
        // SAFETY: the part lies in the mailbox, which `drop` keeps mapped while any is pinned.
        let address = unsafe { memory.pin(start, part.len()) }?;
        self.pinned.push((part.start, address));
        Ok(address)
    }

    fn set<T: bytemuck::Pod>(&mut self, memory: &mut dyn Memory, at: u64, value: &T) -> Result<()> {
        self.set_bytes(memory, at, bytemuck::bytes_of(value))
    }

    fn set_bytes(&mut self, memory: &mut dyn Memory, at: u64, value: &[u8]) -> Result<()> {
        self.written.insert(at, value.into());
        memory.write(at, value)
    }
}

impl Drop for DeviceResources {
    fn drop(&mut self) {
        if !self.pinned.is_empty() {
            std::mem::forget(Arc::clone(&self.mailbox));
        }
    }
}
