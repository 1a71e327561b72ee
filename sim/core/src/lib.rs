//! The core of the GPU simulator: warps, schedules and checked memory. It knows no instruction set.
//!
//! A front end decodes its code into a [`Module`], with what [`front_end`] exports. A [`Machine`]
//! holds the module's memory and runs its kernels. A warp, which AMD calls a wave, has 32 or 64 lanes.
//!
//! The modules, from the bottom up: `config`, `error`, `mask`, `shadow`, `sources` and `symbols` are
//! plain types and functions; `excerpt` quotes a source line; `grid` is a launch's shape; `registers`
//! and `memory` hold values; `weak` is the memory model and the race check; `worker` is the state of
//! one host thread; `lanes` is what an op runs on; `service` is a function of the host's; `wave` is
//! what code needs that masks its own lanes; `op` and
//! `module` are decoded code; `coverage` counts its lines; `checks` follows undefined values and heap blocks;
//! `access` runs memory ops; `run` schedules warps and reports
//! faults; `transfer` and `machine` are the host's interface, and `front_end` the front ends'.

mod access;
mod checks;
mod config;
mod coverage;
mod error;
mod excerpt;
pub mod front_end;
mod grid;
mod lanes;
mod machine;
mod mask;
mod memory;
mod module;
mod op;
mod registers;
mod run;
mod service;
mod shadow;
mod sources;
mod symbols;
mod transfer;
mod wave;
mod weak;
mod worker;

pub use config::{Checks, Config, Fill, Launch, MAX_SHARED, MAX_STACK, Progress, Schedule, Stats};
pub use coverage::CoverageFile;
pub use error::{MemoryError, StopKind, Stopped, ThreadId};
pub use machine::{Launcher, Machine};
pub use memory::{GlobalMemory, Sharing};
pub use module::{Module, StackNeed};
pub use symbols::demangle;
pub use transfer::UndefinedResult;
pub use worker::Worker;
