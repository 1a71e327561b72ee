//! One launch of a kernel.

use std::sync::Arc;

use gpuc_sim::Module;

pub struct Job {
    pub module: Arc<Module>,
    pub kernel: String,
    pub blocks: [u32; 3],
    pub threads: [u32; 3],
    pub dynamic_shared: u32,
    pub parameters: Vec<Vec<u8>>,
    /// The stream's handle.
    pub stream: usize,
    pub grid_id: u64,
}
