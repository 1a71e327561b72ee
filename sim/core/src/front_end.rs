//! All that a front end needs to describe its code.
//!
//! It fills a [`Module`](crate::Module) with [`Op`]s. Each op names its operands and has one
//! [`Action`]. A front end's closures only compute values: they cannot write memory, fault or move
//! lanes. Every such effect is data in the action, and the core carries it out.

pub use crate::error::Checked;
pub use crate::grid::{BARRIERS, Grid};
pub use crate::lanes::Thread;
pub use crate::mask::{Mask, WarpSize, ballot, first_lane, lanes_of};
pub use crate::memory::{Access, AccessKind, Order, Scope, Space};
pub use crate::module::{CALL_OVERHEAD, Extent, Function, Hidden, Kernel, Terms, function_address};
pub use crate::op::{
    Action, Barrier, Collective, CopyOp, Exchange, ExchangeFn, Flow, Guard, Hint, Load,
    MAX_ELEMENTS, MemoryOp, Op, Origin, Reduction, Update,
};
pub use crate::registers::{Row, Values};
pub use crate::service::{Caller, Service};
pub use crate::sources::{CountedFunction, Inlined, LineCounter, Position, Sources};
pub use crate::wave::{Field, NO_OP, WaveOp, Waves};
pub use crate::weak::{End, Queue};
