//! Gives a program that allocates its heap.

use anyhow::{Context, Result};

use crate::backend::Device;
use crate::options::Options;

const SIMULATED_BYTES: u64 = 256 << 20;
const MOST_DEFAULT_BYTES: u64 = 4 << 30;

pub fn attach(device: &mut (dyn Device + 'static), options: &Options) -> Result<()> {
    let Some(descriptor) = device.global("__gpuc_heap")? else {
        return Ok(());
    };
    let default = device
        .free_memory()?
        .map_or(SIMULATED_BYTES, |free| (free / 4).min(MOST_DEFAULT_BYTES));
    let bytes = options.heap.unwrap_or(default);
    let base = device
        .alloc(bytes)
        .with_context(|| format!("cannot allocate a heap of {bytes} bytes; lower --heap"))?;
    device.write_value(descriptor, &[base, bytes])
}
