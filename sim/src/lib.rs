//! A PTX interpreter with warps and checked memory.
//!
//! [`Module::parse`] decodes PTX once, and a [`Machine`] holds its memory and runs its kernels.
//! The layers, each of which builds on those before it:
//!
//! | Module | Job |
//! |---|---|
//! | `syntax` | Text to statements |
//! | `memory`, `lanes`, `vector` | Checked state spaces, weak memory, and the registers of the lanes that run together |
//! | `isa` | What each instruction means, as an `op` |
//! | `lower`, `module` | Names, block order, register rows and variables |
//! | `run` | Warps, blocks, schedules, deadlock detection and reports |

mod config;
mod contention;
mod error;
mod isa;
mod lanes;
mod launcher;
mod lower;
mod machine;
mod memory;
mod module;
mod op;
mod run;
mod softfloat;
mod syntax;
mod types;
mod vector;

pub use config::{Config, Fill, Launch, MAX_STACK, Progress, Schedule, Stats};
pub use error::{MemoryError, ParseError, StopKind, Stopped, ThreadId};
pub use launcher::Launcher;
pub use machine::Machine;
pub use module::{MAX_SHARED, Module, StackNeed};
