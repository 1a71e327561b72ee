//! Gives a program that allocates its heap.

use anyhow::{Context, Result};
use gpuc_proto::heap::{Counters, Descriptor, MAX_BYTES, MIN_BYTES, SYMBOL};

use crate::backend::Device;
use crate::heap::HeapStats;
use crate::options::Options;

const SIMULATED_BYTES: u64 = 256 << 20;
const MOST_DEFAULT_BYTES: u64 = 4 << 30;

pub struct Heap(Descriptor);

impl Heap {
    /// `None` for a program that never allocates.
    pub fn attach(device: &mut (dyn Device + 'static), options: &Options) -> Result<Option<Self>> {
        let Some(variable) = device.global(SYMBOL)? else {
            return Ok(None);
        };
        let default = device.free_memory()?.map_or(SIMULATED_BYTES, |free| {
            (free / 4).clamp(MIN_BYTES, MOST_DEFAULT_BYTES)
        });
        let bytes = options.heap.unwrap_or(default);
        let base = device
            .alloc(bytes)
            .with_context(|| format!("cannot allocate a heap of {bytes} bytes; lower --heap"))?;
        let mut descriptor = Descriptor::new(base, bytes)
            .with_context(|| format!("a heap has from {MIN_BYTES} to {MAX_BYTES} bytes"))?;
        descriptor.checked = options.heap_check.into();
        descriptor.reports = 1;
        let header: Vec<u64> = descriptor.header().collect();
        device.write(base, bytemuck::cast_slice(&header))?;
        device.write_value(variable, &descriptor)?;
        Ok(Some(Self(descriptor)))
    }

    /// `None` once a kernel has failed on a GPU, whose memory then cannot be read.
    pub fn stats(&self, device: &mut (dyn Device + 'static)) -> Option<HeapStats> {
        let counters: Counters = device.read_value(self.0.base).ok()?;
        Some(HeapStats {
            heap_peak_bytes: counters.peak_segments << self.0.segment_bits,
            heap_failed_requests: counters.failed_requests,
        })
    }
}
