//! Runs a launch: groups of lanes within a warp, warps within a block, and blocks on the chip.

mod across;
mod ahead;
mod bare_masks;
mod barrier;
mod block;
mod calls;
mod collectives;
mod context;
mod deadlock;
mod frames;
mod groups;
mod pacing;
mod pool;
mod report;
mod scheduler;
mod turn;
mod warp;
mod wave;

pub use context::prepare;
pub use report::related;
pub use scheduler::to_end;
